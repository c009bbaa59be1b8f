"""Long work, done off the request so that its page can show progress and other pages stay open."""

import logging
import secrets
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import RedirectResponse

from crossfoot.board.replies import download, fragment, page, refusal
from crossfoot.core.errors import InputError
from crossfoot.history.store import now

_RUNNING_MAX = 2
_KEPT_MAX = 20

Progress = Callable[[int, int], None]

router = APIRouter()


@dataclass(frozen=True, slots=True)
class View:
    """A result that is kept in memory, with the files that its page offers."""

    template: str
    context: dict[str, Any]
    downloads: dict[str, Callable[[], bytes]] = field(default_factory=dict)


Work = Callable[[Progress], View | str]
"""Gives a view, or the address of a page in the history."""


@dataclass(slots=True)
class Job:
    id: str
    title: str
    section: str
    started: datetime = field(default_factory=now)
    done: int = 0
    total: int = 0
    outcome: View | str | Exception | None = None

    @property
    def failed(self) -> bool:
        return isinstance(self.outcome, Exception)

    def advance(self, done: int, total: int) -> None:
        self.done, self.total = done, total


class Jobs:
    def __init__(self) -> None:
        self._jobs: dict[str, Job] = {}
        self._lock = threading.Lock()
        self._turn = threading.Semaphore(_RUNNING_MAX)

    def start(self, title: str, section: str, work: Work) -> Job:
        job = Job(secrets.token_hex(8), title, section)
        with self._lock:
            if len(same := [each for each in self._jobs.values() if each.section == section]) >= _KEPT_MAX:
                oldest = next((each for each in same if each.outcome is not None), None)
                if oldest is None:
                    raise HTTPException(429, "The board is busy with earlier work. Try again when it has finished.")
                del self._jobs[oldest.id]
            self._jobs[job.id] = job
        # Stopping the board does not wait for it: a run is saved whole or not at all.
        threading.Thread(target=self._do, args=(job, work), daemon=True).start()
        return job

    def _do(self, job: Job, work: Work) -> None:
        with self._turn:
            try:
                job.outcome = work(job.advance)
            except InputError as error:
                job.outcome = InputError(*error.problems)
            except Exception as error:
                logging.getLogger(__name__).exception("%s failed", job.section)
                job.outcome = error

    def get(self, job_id: str) -> Job:
        if job := self._jobs.get(job_id):
            return job
        raise HTTPException(404, "This result is no longer kept. Fund checks stay under Runs; send other files again.")

    def recent(self, section: str) -> list[Job]:
        with self._lock:
            return [job for job in reversed(self._jobs.values()) if job.section == section]


def jobs_of(request: Request) -> Jobs:
    jobs: Jobs = request.app.state.jobs
    return jobs


def begin(request: Request, title: str, section: str, work: Work) -> Response:
    return RedirectResponse(f"/jobs/{jobs_of(request).start(title, section, work).id}", 303)


@router.get("/jobs/{job_id}")
def show(request: Request, job_id: str) -> Response:
    job = jobs_of(request).get(job_id)
    match job.outcome:
        case None:
            return page(request, "job.html", job=job)
        case str(address):
            return RedirectResponse(address, 303)
        case View(template, context):
            return page(request, template, 200, job=job, **context)
        case InputError(problems=problems):
            return page(request, "refusal.html", 422, code=422, problems=problems)
    return refusal(request, 500, "The work stopped on a fault in crossfoot. The board's terminal has the details.")


@router.get("/jobs/{job_id}/progress")
def progress(request: Request, job_id: str) -> Response:
    with suppress(HTTPException):  # After a restart, the page itself says that the work is gone.
        if (job := jobs_of(request).get(job_id)).outcome is None:
            return fragment("progress.html", job=job)
    return Response(status_code=204, headers={"HX-Refresh": "true"})


@router.get("/jobs/{job_id}/files/{name}")
def file(request: Request, job_id: str, name: str) -> Response:
    outcome = jobs_of(request).get(job_id).outcome
    if not isinstance(outcome, View) or name not in outcome.downloads:
        raise HTTPException(404, "There is no such file.")
    return download(name, outcome.downloads[name]())
