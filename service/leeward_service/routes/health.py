"""Probes for a supervisor or a load balancer. They need no token."""

from fastapi import APIRouter

from leeward_service.backend import Back
from leeward_service.errors import problems

router = APIRouter(tags=["Operation"])


@router.get("/healthz")
async def alive() -> dict[str, str]:
    """The process answers, whether or not Redis does."""
    return {"status": "ok"}


@router.get("/readyz", responses=problems({503: "Redis is away."}))
async def ready(backend: Back) -> dict[str, str]:
    """Redis answers too."""
    await backend.feed.newest()
    return {"status": "ok"}
