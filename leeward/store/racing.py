"""Stopping tasks that talk to Redis."""

from collections.abc import Awaitable

import anyio


async def until_first(*jobs: Awaitable[object]) -> None:
    """Run the jobs until one returns or raises, then stop the others. Errors come in an ExceptionGroup.

    AnyIO cancels a task until it has ended. asyncio does so once, which the Redis client can swallow.
    """

    async def run(job: Awaitable[object]) -> None:
        await job
        tasks.cancel_scope.cancel()

    async with anyio.create_task_group() as tasks:
        for job in jobs:
            tasks.start_soon(run, job)
