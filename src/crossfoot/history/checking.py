"""A fund check that honours recorded decisions and can be kept."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from crossfoot import fund
from crossfoot.core.errors import InputError, Problem
from crossfoot.core.files import StrPath, read_file
from crossfoot.fund.result import Decision, PeriodError, PeriodResult
from crossfoot.history.location import locate
from crossfoot.history.records import Request, identity
from crossfoot.render.text import count

Recorded = Mapping[str, Mapping[str, Sequence[Decision]]]


def check(
    *paths: StrPath, db: StrPath | None = None, save: bool = False, **options: Any
) -> list[PeriodResult | PeriodError]:
    """`crossfoot.fund.check`, with the decisions recorded in the history file. `save` keeps the run there."""
    path = locate(db)
    if not save and not path.exists():
        return fund.check(*paths, **options)

    from crossfoot.history import store
    from crossfoot.history.database import Database

    database = Database(path)
    with database.reading() as connection:
        recorded = store.read_decisions(connection)
    checked = note_void(fund.check(*paths, decisions=by_digest(recorded), **options), recorded)
    if save and (read := [result for result in checked if isinstance(result, PeriodResult)]):
        contents = _contents(read)
        with database.writing() as connection:
            store.add_run(connection, _request(options), checked, contents)
    return checked


def by_digest(recorded: Recorded) -> dict[str, Sequence[Decision]]:
    return {digest: made for period in recorded.values() for digest, made in period.items()}


def void_decisions(result: PeriodResult, recorded: Recorded) -> list[Decision]:
    """Those made on this period while its inputs were different."""
    earlier = recorded.get(identity(result), {})
    return [decision for digest, made in earlier.items() if digest != result.digest for decision in made]


def note_void(checked: Iterable[PeriodResult | PeriodError], recorded: Recorded) -> list[PeriodResult | PeriodError]:
    """Say so wherever a decision has lapsed, since a hold that comes back unexplained looks like a fault."""
    noted = []
    for result in checked:
        if isinstance(result, PeriodResult) and (void := void_decisions(result, recorded)):
            told = f"{count(len(void), 'recorded decision')} on this period: void, because the inputs have changed."
            result = replace(result, assumptions=(*result.assumptions, told))
        noted.append(result)
    return noted


def _contents(results: Iterable[PeriodResult]) -> dict[str, bytes]:
    contents = {}
    for source in {source for result in results for source in result.inputs}:
        file = read_file(source.file)
        if file.input.sha256 != source.sha256:
            message = "The file changed while it was being checked, so the run was not saved."
            raise InputError(Problem(message, source.file, remedy="Check it again."))
        contents[source.sha256] = file.data
    return contents


def _request(options: Mapping[str, Any]) -> Request:
    register, rulebook, reader = (options.get(name) for name in ("register", "rulebook", "reader"))
    return Request(
        register=register and str(register),
        rulebook=rulebook and str(rulebook),
        bank=tuple(map(str, options.get("bank") or ())),
        account=options.get("account"),
        date_order=options.get("date_order"),
        reader=reader and type(reader).__name__,
    )
