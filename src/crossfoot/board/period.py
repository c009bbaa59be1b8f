"""One period's page, its workbook, and the decisions recorded on it."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Annotated

from fastapi import APIRouter, Form, Query, Request, Response
from fastapi.responses import RedirectResponse

from crossfoot.board.intake import can_add_statement
from crossfoot.board.replies import download, history_of, page
from crossfoot.board.sources import Sources
from crossfoot.board.uploads import plain_name, scratch_folder
from crossfoot.fund.result import Decision, Finding, Outcome, PeriodError, PeriodResult, ReviewItem
from crossfoot.history.book import History
from crossfoot.history.comparing import compare_results

_STORES_A_PAGE = 100
_IN_FILE_ORDER_MAX = 12

router = APIRouter()


def workbook_bytes(results: Sequence[PeriodResult | PeriodError]) -> bytes:
    from crossfoot.fund.documents import write_workbook

    with scratch_folder() as scratch:
        write_workbook(results, scratch / "result.xlsx")
        return (scratch / "result.xlsx").read_bytes()


def _decided_items(history: History, result: PeriodResult) -> dict[str, Finding | ReviewItem]:
    """What each decision was about, as it stood before it was decided."""
    found: dict[str, Finding | ReviewItem] = {}
    for item in dict.fromkeys(entry.decision.item for entry in history.decisions(result)):
        if item not in found and (earlier := history.where_open(result, item)):
            found = (
                {each.id: each for each in earlier.findings} | {each.id: each for each in earlier.needs_review} | found
            )
    return found


@router.get("/periods/{number}")
def period(request: Request, number: int, sheet: Annotated[int, Query(alias="page", ge=1)] = 1) -> Response:
    history = history_of(request)
    saved = history.period(number)
    result, versions = saved.result, history.versions(saved.result)
    previous = next((history.period(each) for each in versions if each < number), None)
    pages = max(1, -(-len(result.stores) // _STORES_A_PAGE))
    sheet = min(sheet, pages)
    stores = list(result.stores)
    if len(stores) > _IN_FILE_ORDER_MAX:
        stores.sort(key=lambda store: (-abs(store.difference_cents), store.bank_status in ("banked", None)))
    citations = defaultdict(list)
    for finding in result.findings:
        citations[finding.subject].append(finding.evidence[0])
    asked = history.request(saved.run)
    papers = [source for source in result.inputs[:-1] if source.file != asked.register]
    return page(
        request,
        "period.html",
        saved=saved,
        result=result,
        latest=versions[0],
        withdrawals=[each for each in history.withdrawals() if each.number in versions],
        overlapping=history.overlapping(saved) if saved.latest else (),
        can_add_statement=can_add_statement(saved, asked),
        previous=previous,
        changes=compare_results(previous.result, result) if previous else (),
        entries=history.decisions(result),
        decided=_decided_items(history, result),
        stores=stores[(sheet - 1) * _STORES_A_PAGE :][:_STORES_A_PAGE],
        citations=citations,
        number=sheet,
        pages=pages,
        sources=Sources(map(history.input, papers)),
    )


@router.get("/periods/{number}/workbook")
def workbook(request: Request, number: int) -> Response:
    result = history_of(request).period(number).result
    return download(f"{plain_name(result.id)}-result.xlsx", workbook_bytes([result]))


@router.post("/periods/{number}/decisions")
def decide(
    request: Request,
    number: int,
    item: Annotated[str, Form()],
    outcome: Annotated[Outcome, Form()],
    reason: Annotated[str, Form()] = "",
    store: Annotated[str | None, Form()] = None,
    entry: Annotated[str | None, Form()] = None,
) -> Response:
    saved = history_of(request).decide(number, Decision(item, outcome, reason, store, entry))
    return RedirectResponse(f"/periods/{saved.number}", 303)


@router.post("/periods/{number}/withdrawal")
def withdraw(request: Request, number: int, reason: Annotated[str, Form()] = "") -> Response:
    history_of(request).withdraw(number, reason)
    return RedirectResponse(f"/periods/{number}", 303)
