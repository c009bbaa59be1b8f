"""The JSON API. Each route returns what the matching command prints with `--format json`."""

from fastapi import APIRouter

from crossfoot.board.api import audits, fund, settlements
from crossfoot.board.replies import Refusal

_REFUSALS = {
    400: "The request is malformed, or names a host that is not the board's.",
    401: "The board has a token, and the request lacks it.",
    403: "The request comes from another site.",
    413: "The upload is over the limit.",
    422: "The input cannot be used.",
}

router = APIRouter(
    prefix="/api", responses={status: {"model": Refusal, "description": text} for status, text in _REFUSALS.items()}
)
for _job in (fund, settlements, audits):
    router.include_router(_job.router)
