"""One tailer for each watched job serves all of this process's sockets, each at its own pace."""

import asyncio
from collections import OrderedDict
from collections.abc import AsyncGenerator
from contextlib import suppress
from uuid import UUID

from django.conf import settings

from planner.models import Frame, Job
from planner.stream.reader import Reader
from planner.stream.wakeup import listen

CACHE_CHARACTERS = 16_000_000
_PAGE_FRAMES = 8
_POLL_S = 0.5 if settings.REDIS_URL else 0.025

_reader = Reader("frames")
_tailers: dict[UUID, "Tailer"] = {}


async def follow(job_id: UUID, after: int) -> AsyncGenerator[str]:
    """Every frame numbered above `after`, in order, until the job is over or deleted."""
    tailer = _tailers[job_id] = _tailers.get(job_id) or Tailer(job_id)
    tailer.followers += 1
    try:
        while (payload := await tailer.frame(after + 1)) is not None:
            yield payload
            after += 1
    finally:
        tailer.followers -= 1
        if not tailer.followers:
            _tailers.pop(job_id).close()


class Tailer:
    """Knows how many frames a job has, and keeps the most recently read ones."""

    def __init__(self, job_id: UUID) -> None:
        self.followers = 0
        self.cached_characters = 0
        self._job_id = job_id
        self._count, self._over = 0, False
        self._cache: OrderedDict[int, str] = OrderedDict()
        self._loading = asyncio.Lock()
        self._advanced = asyncio.Event()
        self._woken = asyncio.Event()
        self._tasks = [
            asyncio.create_task(self._watch()),
            asyncio.create_task(listen(job_id, self._woken)),
        ]

    def close(self) -> None:
        for task in self._tasks:
            task.cancel()

    async def frame(self, number: int) -> str | None:
        """Wait for a frame. None if it will never come."""
        while number > self._count and not self._over:
            await self._advanced.wait()
        if number > self._count:
            return None
        if number not in self._cache:
            async with self._loading:
                if number not in self._cache:
                    page = await _reader.read(lambda: self._page(number))
                    self._keep(page)
                    return page.get(number)
        self._cache.move_to_end(number)
        return self._cache[number]

    def _keep(self, page: dict[int, str]) -> None:
        for number in sorted(page.keys() - self._cache.keys(), reverse=True):
            self._cache[number] = page[number]
            self.cached_characters += len(page[number])
        while self.cached_characters > CACHE_CHARACTERS:
            self.cached_characters -= len(self._cache.popitem(last=False)[1])

    async def _watch(self) -> None:
        while not self._over:
            self._woken.clear()
            head = await _reader.read(self._head)
            if head != (self._count, self._over):
                # Loaded before the followers wake, which would otherwise queue up for it.
                if 0 < self._count < head[0]:
                    self._keep(await _reader.read(lambda: self._page(self._count + 1)))
                self._count, self._over = head
                self._advanced.set()
                self._advanced.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(_POLL_S):
                    await self._woken.wait()

    def _head(self) -> tuple[int, bool]:
        row = Job.objects.filter(pk=self._job_id).values_list("frame_count", "state").first()
        return (row[0], row[1] not in Job.UNFINISHED) if row else (0, True)

    def _page(self, first: int) -> dict[int, str]:
        frames = Frame.objects.filter(job=self._job_id, number__gte=first)
        return {frame.number: frame.payload for frame in frames[:_PAGE_FRAMES]}
