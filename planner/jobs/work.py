"""What a task is given to do its job with."""

import hashlib
import time
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any, TypeVar

from django.db import transaction
from django.db.models import QuerySet
from django.utils.module_loading import import_string

from planner.inputs import inputs_of, stored_files
from planner.jobs.broker import PARTS, wake
from planner.jobs.ledger import ClaimLostError, frame
from planner.jobs.notice import CompileNotice
from planner.jobs.outbox import Outbox
from planner.jobs.packing import pack, unpack
from planner.jobs.roster import dotted_name, idle_helpers, open_parts
from planner.models import Checkpoint, Job, Part
from simcore.schema import Files
from simcore.version import VERSION

_KEPT = 4
_WAIT_S = 0.02
_CANCEL_CHECK_S = 0.5

T = TypeVar("T")


class PartWork:
    """What a part of a job may use, on whichever worker it is done."""

    def __init__(self, job: Job, worker: str) -> None:
        self.job = job
        self.notice = CompileNotice(job)
        self._worker = worker
        self._kept: dict[Hashable, Any] = {}
        self._checked_s = time.monotonic()

    @cached_property
    def files(self) -> Files:
        return stored_files(inputs_of(self.job))

    def kept(self, key: Hashable, build: Callable[[], T]) -> T:
        """Build something that many parts need only once on this worker."""
        value: T = self._kept.pop(key) if key in self._kept else build()
        self._kept[key] = value
        if len(self._kept) > _KEPT:
            del self._kept[next(iter(self._kept))]
        return value

    def check(self, share: float = 0) -> None:
        """Raise if the job is over. A long part passes this on as its `Progress`."""
        self.notice.withdraw()
        if time.monotonic() - self._checked_s >= _CANCEL_CHECK_S:
            self._checked_s = time.monotonic()
            if not Job.objects.filter(pk=self.job.pk, state=Job.State.RUNNING).exists():
                raise ClaimLostError

    def do_part(self, candidates: QuerySet[Part]) -> bool:
        """Do the first of this job's parts among those. False if there is none."""
        candidates = candidates.filter(job=self.job)
        while part := candidates.only("function", "item").first():
            if candidates.filter(pk=part.pk).update(worker=self._worker):
                result = pack(import_string(part.function)(self, unpack(part.item)))
                # Parts are deterministic, so it does not matter whose result this is by now.
                Part.objects.filter(pk=part.pk).update(done=True, result=result)
                return True
        return False


class Work(PartWork):
    """A job in the hands of its own worker. Any call raises once the job has been cancelled."""

    def __init__(self, job: Job, worker: str, outbox: Outbox) -> None:
        super().__init__(job, worker)
        self._outbox = outbox

    def check(self, share: float = 0) -> None:
        self.notice.withdraw()
        self._outbox.flush_if_due()

    def progress(self, share: float) -> None:
        self._outbox.share = round(share, 2)
        self.check()

    def emit(self, frame_type: str, /, **content: object) -> None:
        """Send viewers a frame, within a fraction of a second."""
        self._outbox.add(frame(frame_type, **content))
        self.check()

    def flush(self) -> None:
        self._outbox.flush()

    def store(self, files: Mapping[str, bytes]) -> None:
        """Add result files. They are kept only if the job ends well."""
        self._outbox.claim.store(files)

    def warn(self, message: str) -> None:
        """Say what is missing from a result that is otherwise good."""
        self._outbox.claim.write(error=message)

    def checkpoint(self) -> bytes | None:
        saved = Checkpoint.objects.filter(job=self.job).first()
        return bytes(saved.content) if saved else None

    @transaction.atomic
    def save_checkpoint(self, content: bytes) -> None:
        self._outbox.claim.write()
        Checkpoint(job=self.job, content=content).save()

    def map(self, function: Callable[[Any, Any], Any], items: Iterable[Any]) -> Iterator[Any]:
        """`function(work, item)` for each item, in order. Idle workers begin on them at once.

        This worker does parts too while it waits, so one worker is enough. The function must be
        deterministic: an item that was done before, even in an earlier attempt, is not done again.
        """
        name = dotted_name(function)
        parts = [
            Part(job=self.job, key=_key(name, item), function=name, item=item)
            for item in map(pack, items)
        ]
        if parts:
            with transaction.atomic():
                self._outbox.claim.write()
                Part.objects.bulk_create(parts, ignore_conflicts=True)
            wake(PARTS, min(len(parts), idle_helpers()))
        return self._results([part.key for part in parts])

    def _results(self, keys: list[str]) -> Iterator[Any]:
        results = self.job.parts.filter(done=True).values_list("result", flat=True)
        for key in keys:
            while (result := results.filter(key=key).first()) is None:
                self.check()
                if not self.do_part(open_parts()):
                    time.sleep(_WAIT_S)
            yield unpack(result)


def _key(function: str, item: bytes) -> str:
    """With the version, so that a job that an upgrade interrupts mixes no old figures with new."""
    return hashlib.sha256(f"{VERSION} {function}".encode() + item).hexdigest()
