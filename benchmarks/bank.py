"""5,000 stores' weekly payments against a statement of 65,000 entries.

The baseline is the same check with no statement, so the difference is the cost of reading and matching it. Each run
also compares the shortfall with the one that was planted.
"""

import csv
import json
import random
import subprocess
import sys
import tempfile
from datetime import date, timedelta
from pathlib import Path

from measure import CROSSFOOT, measure, report

STORES, WEEKS = 5_000, 13
START = date(2026, 5, 4)
CHARTER = {
    "Brand": "Tolland Noodle Bar",
    "Local advertising fund": "National",
    "Period start": START,
    "Period end": START + timedelta(7 * WEEKS - 1),
    "Currency": "USD",
    "System contribution rate": "2.00%",
    "Contribution base": "gross of delivery",
    "Administration fee cap": "12.00%",
    "Eligible spend": "media placement",
}
SYLLABLES = ("har", "low", "oka", "for", "lind", "vist", "ten", "nant", "cas", "tel", "mar", "row", "ves", "per")


def write(path: Path, rows: list[tuple[object, ...]]) -> None:
    with path.open("w", newline="") as stream:
        csv.writer(stream).writerows(rows)


def figure(cents: int) -> str:
    return f"{'-' if cents < 0 else ''}{abs(cents) // 100}.{abs(cents) % 100:02}"


def build(folder: Path, *, flat: bool, named: bool, weekly_rows: bool) -> int:
    """Write a period and its statement, and return the cents that never reached the bank."""
    rng = random.Random(5)
    rows: list[tuple[object, ...]] = []
    entries = [(START, "INTEREST", 100), (START + timedelta(120), "INTEREST", 100)]
    missing = 0
    for number in range(STORES):
        store = f"STR-{50_000 + number}"
        franchisee = "".join(random.Random(number // 3).choices(SYLLABLES, k=5)).title() + " Foods"
        text = f"ACH CREDIT {franchisee.upper()} {store}" if named else "DEPOSIT"
        weeks = [
            (START + timedelta(7 * week + 6), 50_000 if flat else rng.randint(20_000, 200_000)) for week in range(WEEKS)
        ]
        for end, cents in weeks:
            day, luck = end + timedelta(2 + rng.randint(0, 2)), rng.random()
            if luck < 0.002:
                missing += cents
            elif luck < 0.004 and named:
                entries += [(day, text, cents), (day, f"RETURN R01 {text}", -cents), (day + timedelta(1), text, cents)]
            else:
                entries.append((day, text, cents))
        for end, cents in weeks if weekly_rows else [(weeks[-1][0], sum(cents for _, cents in weeks))]:
            rows.append(
                (store, franchisee, figure(50 * cents), figure(cents), end + timedelta(2), *[end] * weekly_rows)
            )
    (folder / "period").mkdir(parents=True)
    headings = ("Store", "Franchisee", "Sales reported", "Remitted", "Payment date", *["Week ending"] * weekly_rows)
    write(folder / "period/charter.csv", [("Term", "Value"), *CHARTER.items()])
    write(folder / "period/stores.csv", [headings, *rows])
    write(folder / "period/spend.csv", [("Allocation", "Date", "Category", "Payee", "Amount")])
    lines = [(day, text, figure(cents)) for day, text, cents in sorted(entries, key=lambda entry: entry[0])]
    write(folder / "statement.csv", [("Date", "Description", "Amount"), *lines])
    return missing


def run(folder: Path, label: str, *, flat: bool, named: bool, weekly_rows: bool, baseline: bool = False) -> None:
    planted = build(folder, flat=flat, named=named, weekly_rows=weekly_rows)
    check = (CROSSFOOT, "fund", "check", folder / "period", "--format", "jsonl")
    if baseline:
        report(f"{label}, no statement", measure(*check))
    report(label, measure(*check, "--bank", folder / "statement.csv"))
    result = json.loads(subprocess.run([*check, "--bank", folder / "statement.csv"], capture_output=True).stdout)
    found, undecided = result["contribution_shortfall_cents"], len(result["needs_review"])
    print(f"    planted {figure(planted)}, found {figure(found)}, left for review {undecided:,}")
    if named and (found != planted or undecided):
        sys.exit("The check did not find what was planted.")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        run(root / "a", "a row a store, swept weekly", flat=False, named=True, weekly_rows=False, baseline=True)
        report("reading that statement alone", measure(CROSSFOOT, "bank", "read", root / "a/statement.csv"))
        run(root / "b", "a row a week", flat=False, named=True, weekly_rows=True, baseline=True)
        run(root / "c", "a row a week, one flat fee", flat=True, named=True, weekly_rows=True)
        run(root / "d", "a row a week, one flat fee, no names", flat=True, named=False, weekly_rows=True)


if __name__ == "__main__":
    main()
