"""The three audits."""

from collections.abc import Callable
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from starlette.concurrency import run_in_threadpool

from crossfoot import audit
from crossfoot.audit.printing import as_json
from crossfoot.audit.result import CitationsReport, DriftReport, Scope, ValuesReport
from crossfoot.board.api.bodies import takes
from crossfoot.board.audits import documents_in
from crossfoot.board.uploads import Upload, receive
from crossfoot.core.errors import InputError
from crossfoot.fund import rule_records

router = APIRouter(prefix="/audit", tags=["Audit"])

_DOCUMENTS = "Markdown, text or Word documents."

ScopeQuery = Annotated[Scope, Query(description="'narrative' reads grammar and layout. 'all' goes by nearness alone.")]


async def _report(upload: Upload, check: Callable[[list[audit.Document]], object]) -> Response:
    text = await run_in_threadpool(lambda: as_json(check(documents_in(upload.all_but("figures", "records")))))
    return Response(text.encode(errors="replace"), media_type="application/json")


@router.post(
    "/values",
    response_model=ValuesReport,
    openapi_extra=takes(file=_DOCUMENTS, figures="The true figures, as JSON, CSV or a workbook."),
)
async def values(request: Request, scope: ScopeQuery = "narrative") -> Response:
    """Find figures that are misstated, or attached to the wrong subject."""
    upload = await receive(request)
    if not (figures := upload.one("figures")):
        raise InputError("Send the true figures as the file 'figures'.")
    return await _report(upload, lambda documents: audit.check_values(documents, figures, scope=scope))


@router.post(
    "/citations",
    response_model=CitationsReport,
    openapi_extra=takes(plain="One document.", file=_DOCUMENTS, records="A JSON list. By default, the fund's rules."),
)
async def citations(request: Request, scope: ScopeQuery = "narrative") -> Response:
    """Find citations of a record that is missing, superseded or about something else."""
    upload = await receive(request, "document.md")
    records = upload.one("records")
    return await _report(upload, lambda read: audit.check_citations(read, records or rule_records(), scope=scope))


@router.post("/drift", response_model=DriftReport, openapi_extra=takes(file=_DOCUMENTS))
async def drift(
    request: Request, term: Annotated[list[str], Query(description="Given once for each term.")]
) -> Response:
    """Find terms that sister documents define differently."""
    return await _report(await receive(request), lambda documents: audit.check_drift(documents, term))
