"""Has LibreOffice work out a workbook's formulas afresh."""

import shutil
import subprocess

import openpyxl
import pytest

needs_libreoffice = pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice (soffice) is not installed")


def formulas(path):
    cells = (cell for sheet in openpyxl.load_workbook(path) for row in sheet.iter_rows() for cell in row)
    return {(cell.parent.title, cell.coordinate): cell.value for cell in cells if cell.data_type == "f"}


def values(path):
    cells = (
        cell for sheet in openpyxl.load_workbook(path, data_only=True) for row in sheet.iter_rows() for cell in row
    )
    return {(cell.parent.title, cell.coordinate): cell.value for cell in cells if cell.value is not None}


def recalculated(paths, scratch):
    """Each workbook's values. openpyxl saves formulas without their results, so none can be merely copied."""
    bare = [scratch / f"bare-{number}.xlsx" for number in range(len(paths))]
    for path, copy in zip(paths, bare, strict=True):
        openpyxl.load_workbook(path).save(copy)
    profile = f"-env:UserInstallation={(scratch / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", scratch / "out", *bare]
    subprocess.run(command, check=True, capture_output=True, timeout=300)
    return [values(scratch / "out" / copy.name) for copy in bare]
