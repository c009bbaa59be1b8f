"""The pages over many periods: the portfolio, its three queues, and the runs."""

import io
from dataclasses import replace
from typing import Any, get_args

from fastapi import APIRouter, Request, Response

from crossfoot.board.filters import Filters, FiltersQuery
from crossfoot.board.period import workbook_bytes
from crossfoot.board.replies import download, history_of, page
from crossfoot.fund.result import Action, Position
from crossfoot.history.portfolio import PAGE_SIZE, Selection

router = APIRouter()


@router.get("/")
def portfolio(request: Request, filters: FiltersQuery) -> Response:
    history, selection = history_of(request), filters.selection
    errors = history.errors(filters.run) if filters.run else ()
    listing = history.page(selection, filters.order, filters.page)
    return page(
        request,
        "portfolio.html",
        filters=filters,
        filtered=selection != Selection(run=filters.run),
        listing=listing,
        charts=[history.shortfalls(selection, each.currency) for each in listing.totals if each.short_cents],
        errors=errors,
        overlaps=history.overlaps(selection),
        positions=get_args(Position),
        actions=get_args(Action),
    )


def _queue(request: Request, name: str, filters: Filters, **condition: Any) -> Response:
    history = history_of(request)
    listing = history.page(replace(filters.selection, **condition), "newest", filters.page)
    saved = history.periods([listed.number for listed in listing.periods])
    return page(request, "queue.html", name=name, filters=filters, listing=listing, periods=saved)


@router.get("/exceptions")
def exceptions(request: Request, filters: FiltersQuery) -> Response:
    return _queue(request, "exceptions", filters, action="FLAG")


@router.get("/holds")
def holds(request: Request, filters: FiltersQuery) -> Response:
    return _queue(request, "holds", filters, action="HOLD")


@router.get("/review")
def review(request: Request, filters: FiltersQuery) -> Response:
    return _queue(request, "review", filters, provisional=True)


@router.get("/runs")
def runs(request: Request, filters: FiltersQuery) -> Response:
    history = history_of(request)
    every = history.runs()
    pages = max(1, -(-len(every) // PAGE_SIZE))
    number = min(filters.page, pages)
    shown = every[(number - 1) * PAGE_SIZE :][:PAGE_SIZE]
    return page(request, "runs.html", runs=shown, number=number, pages=pages, withdrawals=history.withdrawals())


@router.get("/runs/{run}/workbook")
def workbook(request: Request, run: int) -> Response:
    saved = history_of(request).run(run)
    return download(f"run-{run}.xlsx", workbook_bytes([*saved.results, *saved.errors]))


@router.get("/runs/{run}/export")
def export(request: Request, run: int) -> Response:
    stream = io.BytesIO()
    history_of(request).export(run, stream)
    return download(f"run-{run}.zip", stream.getvalue())
