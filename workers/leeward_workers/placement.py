"""Who should run which camera. Every worker applies the same rules to the same facts, so none leads."""

from collections.abc import Sequence

from leeward.schema.camera import Camera
from leeward.schema.worker import Worker, eligible

Costed = tuple[Camera, float]
"""A camera and the cores that it uses."""

# A move costs a camera its learned background, so it must clearly pay.
MIN_RELIEF = 0.15  # the taker must end up this much less busy than the giver was
MIN_GAP = 0.1  # of capacity, between workers with about as many cameras
OVERLOAD = 1.1  # of capacity, beyond which a camera is given up even if no one can take it


def share(me: Worker, others: Sequence[Worker], waiting: Sequence[Costed]) -> list[Costed]:
    """The waiting cameras that fall to `me` when each goes to the worker that it leaves least busy."""
    fleet = {worker.id: worker for worker in (*others, me)}
    mine = []
    for camera, cost in sorted(waiting, key=lambda pair: (pair[0].node is None, -pair[1], pair[0].id)):
        takers = [
            worker.taking(cost) for worker in eligible(camera, list(fleet.values())) if worker.has_room(cost)
        ]
        if takers:
            taker = min(takers, key=lambda worker: (_busy(worker), worker.id))
            fleet[taker.id] = taker
            if taker.id == me.id:
                mine.append((camera, cost))
    return mine


def surplus(me: Worker, others: Sequence[Worker], held: Sequence[Costed]) -> list[str]:
    """The cameras of which `me` should give up one, best first."""
    outcomes = [
        (max(_busy(other.taking(cost)), (me.load - cost) / me.capacity), camera.id)
        for camera, cost in held
        for other in eligible(camera, [me, *others])
        if other is not me and other.has_room(cost) and _pays(me, other, cost)
    ]
    if not outcomes and _busy(me) > OVERLOAD and me.cameras > 1:
        outcomes = [(-cost, camera.id) for camera, cost in held]
    return list(dict.fromkeys(camera for _, camera in sorted(outcomes)))


def _pays(me: Worker, other: Worker, cost: float) -> bool:
    uneven = me.cameras - other.cameras >= 2 or _busy(me) - _busy(other) > MIN_GAP
    return uneven and _busy(other.taking(cost)) < (1 - MIN_RELIEF) * _busy(me)


def _busy(worker: Worker) -> float:
    return worker.load / worker.capacity
