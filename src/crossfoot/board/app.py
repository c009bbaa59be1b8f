"""The board as an ASGI application."""

from importlib.metadata import version
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, FastAPI, Form, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import RedirectResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from crossfoot.board import api, audits, checking, evaluation, jobs, period, portfolio, settlements
from crossfoot.board.replies import fragment, page, refusal
from crossfoot.board.safety import COOKIE, SIGN_IN, Guard, require_token, same_secret, session_of
from crossfoot.core.errors import InputError, Problem
from crossfoot.core.files import StrPath
from crossfoot.history.book import History
from crossfoot.history.records import NotFound, Stale
from crossfoot.render.page import stylesheet

_router = APIRouter()


def create_app(db: StrPath | None = None, *, host: str = "127.0.0.1", token: str | None = None) -> FastAPI:
    """`host` is the address that it will be served on. Any but a loopback address needs `token`."""
    require_token(host, token)
    app = FastAPI(
        title="crossfoot",
        version=version("crossfoot"),
        summary="States what the records show. No route moves money, changes a figure or approves anything.",
        docs_url=None,  # FastAPI's own two pages load from a CDN.
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.history, app.state.jobs, app.state.token = History(db), jobs.Jobs(), token
    app.add_middleware(Guard, host=host, token=token)
    for kind in (InputError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _refuse)
    for router in (
        _router,
        *(pages.router for pages in (portfolio, period, checking, settlements, audits, evaluation, jobs)),
    ):
        app.include_router(router, include_in_schema=False)
    app.include_router(api.router)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    return app


def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        message = "There is no such page." if error.detail == "Not Found" else error.detail
        return refusal(request, error.status_code, message, error.headers)
    if isinstance(error, RequestValidationError):
        return refusal(request, 422, [Problem(f"{each['loc'][-1]}: {each['msg']}.") for each in error.errors()])
    assert isinstance(error, InputError)
    status = 404 if isinstance(error, NotFound) else 409 if isinstance(error, Stale) else 422
    return refusal(request, status, error.problems)


@_router.get("/static/page.css")
def _shared_styles() -> Response:
    return Response(stylesheet(), media_type="text/css")


@_router.get("/docs")
def _api_page(request: Request) -> Response:
    return page(request, "api.html", api=request.app.openapi())


@_router.get(SIGN_IN)
def _sign_in_form(request: Request) -> Response:
    return fragment("sign-in.html", request=request, counts=None, wrong=False)


@_router.post(SIGN_IN)
def _sign_in(request: Request, token: Annotated[str, Form()] = "") -> Response:
    response: Response = RedirectResponse("/", 303)
    if not (secret := request.app.state.token):
        return response
    if not same_secret(token, secret):
        response = fragment("sign-in.html", request=request, counts=None, wrong=True)
        response.status_code = 401
        return response
    response.set_cookie(COOKIE, session_of(secret), httponly=True, samesite="lax", secure=request.url.scheme == "https")
    return response
