"""The schedules of what was raised: exceptions, holds, items to review, decisions, and the lines behind them."""

from crossfoot.fund.documents.scope import Amount, Columns, Rows, Scope, summed
from crossfoot.fund.result import Action, PeriodResult
from crossfoot.fund.words import FINDINGS
from crossfoot.render.table import Table

_ON_SPEND = ("spend_ineligible", "admin_fee_over_cap")
_SCHEDULES: dict[Action, tuple[str, str, str]] = {
    "FLAG": (
        "Exception schedule",
        "Every finding of a flagged period. Prepayments and tolerated differences are not findings: see Stores.",
        "No period is flagged.",
    ),
    "HOLD": (
        "Holds",
        "These figures are stated, and nothing is scheduled while the hold stands.",
        "No period is held.",
    ),
    "NO-FLAG": ("Stated, not raised", "Findings in periods for which the rule raises nothing.", "None."),
}


def findings(scope: Scope, action: Action) -> Table:
    def rows(result: PeriodResult, amount: Amount) -> Rows:
        if result.action != action:
            return
        rule = [result.rule] * (not scope.single)
        for finding in result.findings:
            cents = finding.amount_cents
            column = 2 if finding.finding in _ON_SPEND else 1 if cents < 0 else 0
            figures = [amount(abs(cents)) if at == column else None for at in range(3)]
            named = FINDINGS[finding.finding], finding.subject
            yield [*rule, *named, *figures, finding.arithmetic, *scope.cite(finding.evidence[0])]
        if not result.findings and action != "NO-FLAG":
            yield [*rule, FINDINGS["none"], None, None, None, None, result.rule_text, None, None]

    title, note, empty = _SCHEDULES[action]
    figures = summed("Short", "Overpaid", "Ineligible")
    columns: Columns = [
        *["Rule"] * (not scope.single),
        "Finding",
        "Subject",
        *figures,
        "Working",
        "Source",
        "Source line",
    ]
    return scope.table(title, columns, rows, note, empty)


def reviews(scope: Scope) -> Table:
    def rows(result: PeriodResult, _: Amount) -> Rows:
        for item in result.needs_review:
            yield [item.id, item.subject, item.reason, *scope.cite(next(iter(item.evidence), None))]

    note = "A period is provisional until a person has looked at each of its items."
    columns: Columns = ["Item", "Subject", "Reason", "Source", "Source line"]
    return scope.table("Items to review", columns, rows, note, "Nothing needs review.")


def decisions(scope: Scope) -> Table:
    def rows(result: PeriodResult, _: Amount) -> Rows:
        for made in result.decisions:
            day = made.recorded_at.date() if made.recorded_at else None
            yield [made.item, made.outcome.replace("_", " "), made.store, made.entry, day, made.reason]

    note = "What a person established. Each holds only while the period's inputs are unchanged."
    return scope.table(
        "Recorded decisions", ["Item", "Outcome", "Store", "Bank line", "Recorded", "Reason"], rows, note
    )


def evidence(scope: Scope) -> Table:
    def rows(result: PeriodResult, _: Amount) -> Rows:
        for finding in result.findings:
            for line in finding.evidence:
                yield [finding.id, FINDINGS[finding.finding], finding.subject, *scope.cite(line)]
        for item in result.needs_review:
            for line in item.evidence:
                yield [item.id, "To review", item.subject, *scope.cite(line)]

    note = "Every line behind a finding or an item to review, as the file has it."
    return scope.table("Evidence", ["Item", "About", "Subject", "Source", "Source line"], rows, note)
