from hypothesis import given
from hypothesis import strategies as st

from leeward.schema.camera import Camera
from leeward.schema.worker import Worker
from leeward_workers.isolation import FORGIVE_SECONDS, SHARED, Isolation
from leeward_workers.load import LoadMeter
from leeward_workers.placement import share, surplus


def worker(name, held=(), **fields):
    facts = {"id": name, "node": name, "pid": 1, "max_cameras": 100, "capacity": 1.0} | fields
    return Worker(cameras=len(held), load=sum(cost for _, cost in held), **facts)


def cameras(costs, **fields):
    return [(Camera(id=f"c{n}", source="demo://garden", **fields), cost) for n, cost in enumerate(costs)]


def settle(holdings, waiting):
    """Let the workers take turns until none has anything to do. Returns how many cameras moved."""
    for moves in range(200):
        acted = True
        while acted:
            acted = False
            for name, held in holdings.items():
                others = [worker(other, theirs) for other, theirs in holdings.items() if other != name]
                for taken in share(worker(name, held), others, waiting):
                    waiting.remove(taken)
                    held.append(taken)
                    acted = True
        for name, held in holdings.items():
            others = [worker(other, theirs) for other, theirs in holdings.items() if other != name]
            if spare := surplus(worker(name, held), others, held):
                waiting.append(held.pop([camera.id for camera, _ in held].index(spare[0])))
                break
        else:
            return moves
    raise AssertionError("cameras never stop moving")


def test_cameras_spread_by_load_not_by_count():
    holdings = {"a": [], "b": []}
    settle(holdings, cameras([0.4, 0.1, 0.1, 0.1, 0.1]))
    assert sorted(map(len, holdings.values())) == [1, 4]


def test_a_worker_that_joins_gets_its_share_in_as_few_moves():
    holdings = {"a": cameras([0.05] * 6), "b": []}
    assert settle(holdings, []) == 3
    assert len(holdings["b"]) == 3


@given(st.lists(st.floats(0.004, 0.5), max_size=20), st.integers(1, 4))
def test_moves_come_to_rest_with_no_worker_overloaded_and_no_camera_waiting_needlessly(costs, count):
    holdings, waiting = {"w0": cameras(costs)} | {f"w{n}": [] for n in range(1, count)}, []
    settle(holdings, waiting)
    loads = [worker(name, held).load for name, held in holdings.items()]
    assert max(loads) <= 1.1
    assert all(min(loads) + cost > 1 for _, cost in waiting)


def test_a_camera_with_a_node_runs_and_stays_only_there():
    pinned = cameras([0.2] * 3, node="a")
    assert share(worker("b"), [worker("a")], pinned) == []
    assert share(worker("a"), [worker("b")], pinned) == pinned
    assert surplus(worker("a", pinned), [worker("b")], pinned) == []


def test_load_is_the_recent_average_without_the_start():
    meter = LoadMeter(now=0)
    assert meter.read(cpu_seconds=1.0, now=1) is None
    readings = [meter.read(1 + 0.1 * second, second) for second in range(2, 10)]
    assert abs(readings[-1] - 0.1) < 1e-9
    later = [meter.read(1.9 + 0.3 * second, 9 + second) for second in range(1, 150)]
    assert abs(later[-1] - 0.3) < 0.01


@given(st.integers(1, 40), st.data())
def test_a_crashing_camera_ends_up_alone_after_few_restarts_of_the_others(count, data):
    names = [f"c{n}" for n in range(count)]
    culprit, isolation = data.draw(st.sampled_from(names)), Isolation()

    def companions():
        return [name for name in names if isolation.group(name) == isolation.group(culprit)]

    crashes = 0
    while companions() != [culprit] or isolation.group(culprit) == SHARED:
        isolation.failed(isolation.group(culprit), companions(), [], now=crashes)
        crashes += 1
    assert crashes <= count.bit_length() + 1

    isolation.failed(isolation.group(culprit), [culprit], [], now=100)
    assert [name for name in names if isolation.paused(isolation.group(name), 100)] == [culprit]
    isolation.forgive(names, now=FORGIVE_SECONDS + 99)
    assert [name for name in names if isolation.group(name) != SHARED] == [culprit]


def test_one_crash_parts_no_cameras_but_a_stuck_one_is_parted_at_once():
    isolation = Isolation()
    isolation.failed(SHARED, ["a", "b"], [], now=0)
    assert isolation.group("a") == isolation.group("b") == SHARED
    assert not isolation.paused(SHARED, 0)
    isolation.failed(SHARED, ["a", "b"], ["b"], now=1)
    assert isolation.group("a") == SHARED != isolation.group("b")
