"""The page where files are dropped in."""

from typing import cast, get_args

from fastapi import APIRouter, Request, Response

from crossfoot.board.intake import Options, check_upload
from crossfoot.board.jobs import Progress, begin
from crossfoot.board.replies import download, history_of, page
from crossfoot.board.uploads import receive, scratch_folder
from crossfoot.fund.template import write_template
from crossfoot.history.portfolio import Selection
from crossfoot.render.text import count
from crossfoot.tables.dates import DateOrder

router = APIRouter()


@router.get("/check")
def form(request: Request) -> Response:
    return page(request, "check.html")


@router.get("/template")
def template() -> Response:
    with scratch_folder() as scratch:
        return download("period.xlsx", write_template(scratch / "period.xlsx").read_bytes())


@router.post("/check")
async def check(request: Request) -> Response:
    upload, history = await receive(request), history_of(request)
    order = upload.fields.get("date_order")
    options = Options(
        upload.fields.get("name"),
        upload.fields.get("account"),
        cast(DateOrder, order) if order in get_args(DateOrder) else None,
    )

    def work(progress: Progress) -> str:
        checked = check_upload(history, upload, options, save=True, progress=progress)
        run = checked.require_run()
        if len(checked.results) > 1:
            return f"/?run={run}"
        return f"/periods/{history.page(Selection(run=run), 'newest', 1).periods[0].number}"

    return begin(request, f"Checking {count(len(upload.all_but()), 'file')}", "check", work)
