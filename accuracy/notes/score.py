"""Score the note reader: put each note of a batch into a pack, check the packs, and count the outcomes."""

import argparse
import json
import tempfile
from collections import Counter
from pathlib import Path
from random import Random

from crossfoot.fund import check
from crossfoot.fund.notes.local import LocalReader
from crossfoot.fund.notes.phrases import PhraseReader

HELD_OUT = sorted(Path(__file__).parent.glob("batch-*.jsonl"))
READERS = {"Default": LocalReader(), "The rulebook's verbs": PhraseReader()}
FRANCHISEES = (
    "Harlow Foods",
    "Quill & Bright",
    "Peñasco Partners",
    "Juniper 88 Inc",
    "O'Dwyer Holdings",
    "Lindqvist LLC",
)
PACK = """\
AD FUND PERIOD RECONCILIATION PACK   {id}

FUND FACTS
  Brand                     Mirenda Taqueria
  Local advertising fund    Pinecrest market
  Charter reference         AFC-2026-PIN12
  Period                    2026-05-01 to 2026-07-31

FUND CHARTER
  Effective                 2025-01-01 to 2027-12-31
  System contribution rate  3.00 pct of net sales
  Contracted variances      none; all stores at the system rate
  Contribution base         net sales GROSS OF third-party delivery commission
  Administration fee cap    12.00 pct of contributions received in the period
  Eligible spend            media placement, fund administration

CONTRIBUTING STORES
  STORE  FRANCHISEE  APPLIED  SALES REPORTED  BASIS  DELIVERY COMM  REMITTED  REMITTANCE NOTE
{stores}

FUND SPEND ALLOCATIONS
  ALLOCATION  DATE        CATEGORY         PAYEE                AMOUNT
  ALC-40130   2026-06-08  media placement  Brightgate Creative  $ 5,951.47

PRIOR FUND BALANCE
  Brought forward from the preceding period   $ 135,950.52

CASE NOTES
  {note}
"""


def write_pack(note: dict, folder: Path) -> tuple[str, str]:
    """A pack with perfect columns and this one note. Gives the target store and the note's text."""
    random = Random(note["id"])
    ids = [f"STR-{number}" for number in random.sample(range(10_000, 100_000), 4)]
    names = random.sample(FRANCHISEES, 4)
    sales = random.sample(range(200_000, 700_000), 4)
    paid = [f"${dollars * 3 // 100:,}.{dollars * 3 % 100:02}" for dollars in sales]
    text = note["text"]
    for key, value in {
        "store": ids[0],
        "name": names[0],
        "other": ids[1],
        "other_name": names[1],
        "amount": paid[0],
    }.items():
        text = text.replace(f"{{{key}}}", value)
    on_row = note["place"] == "line"
    remarks = [text if on_row else "received 2026-06-09 by ACH", *["received 2026-06-11 by ACH"] * 3]
    rows = [
        f"  {store}  {name}  3.00 pct  ${dollars:,}.00  gross of delivery  $0.00  {remitted}  {remark}"
        for store, name, dollars, remitted, remark in zip(ids, names, sales, paid, remarks, strict=True)
    ]
    random.shuffle(rows)
    pack = PACK.format(id=note["id"], stores="\n".join(rows), note="" if on_row else text)
    (folder / f"{note['id']}.txt").write_text(pack, encoding="utf-8")
    return ids[0], text


def outcome(result, store: str, text: str) -> str:
    """`held` needs the right store and the right line. Any review item counts, whichever store it is about."""
    for finding in result.findings:
        if (finding.finding, finding.subject) == ("settled_remittance", store) and text in finding.evidence[0].text:
            return "held"
    return "review" if result.needs_review else "passed"


def score(notes: list[dict], reader) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        targets = [write_pack(note, Path(folder)) for note in notes]
        results = {result.id: result for result in check(folder, reader=reader)}
    return [outcome(results[note["id"]], *target) for note, target in zip(notes, targets, strict=True)]


def read_notes(batches: list[Path]) -> list[dict]:
    return [json.loads(line) for batch in batches for line in batch.read_text(encoding="utf-8").splitlines()]


def rows(name: str, notes: list[dict], outcomes: list[str]) -> list[str]:
    """A reader's two rows of the manual's table."""
    counts = Counter(zip((note["label"] for note in notes), outcomes, strict=True))
    lines = []
    for label in ("settled", "clean"):
        row = [counts[label, kind] for kind in ("held", "review", "passed")]
        cells = " | ".join(f"{count} ({count / max(sum(row), 1):.1%})" for count in row)
        lines.append(f"| {name} | {sum(row)} {label} | {cells} |")
    return lines


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("batches", nargs="*", type=Path, default=HELD_OUT)
    parser.add_argument("--errors", action="store_true", help="list the notes that the default reader got wrong")
    options = parser.parse_args()
    notes = read_notes(options.batches)
    print("| Reader | Notes | Held | Sent to review | Passed |\n|---|---|---|---|---|")
    outcomes = {name: score(notes, reader) for name, reader in READERS.items()}
    for name in READERS:
        print(*rows(name, notes, outcomes[name]), sep="\n")
    for note, found in zip(notes, outcomes["Default"], strict=True):
        if options.errors and found != {"settled": "held", "clean": "passed"}.get(note["label"], "review"):
            print(f"{note['label']:<8}{found:<7}{note['text']}")


if __name__ == "__main__":
    main()
