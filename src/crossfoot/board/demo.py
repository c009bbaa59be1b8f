"""The bundled samples, put through the same steps as an upload."""

from fastapi import FastAPI

from crossfoot.board.intake import Options, check_upload
from crossfoot.board.uploads import Upload
from crossfoot.core.files import File
from crossfoot.fund.demo import DEMO, MEMO


def fill(app: FastAPI) -> None:
    papers = sorted(path for path in DEMO.rglob("*") if path.is_file() and path != MEMO)
    files = [File(path.relative_to(DEMO).as_posix(), path.read_bytes()) for path in papers]
    check_upload(app.state.history, Upload({"file": files}), Options(), save=True)
