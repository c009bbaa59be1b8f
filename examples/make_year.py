"""Write `examples/year/`: an invented market of 40 stores over a year of 13 four-week periods.

    python examples/make_year.py [FOLDER]

The same seed gives the same bytes. `docs/documents.md` lists the terms and the faults.
"""

import csv
import random
import sys
from collections import defaultdict
from dataclasses import dataclass
from datetime import date, timedelta
from fractions import Fraction
from pathlib import Path

SEED = 2025
YEAR_START = date(2024, 12, 30)
OPENING_BALANCE = 184_250_00
OPENING_ARREARS = {1009: 1_240_50, 1026: 312_75}

OWNERS = {
    "Alder Street Kitchens": 6,
    "Brightwater Dining": 5,
    "Cobalt Restaurant Group": 5,
    "Dunmore Foods": 4,
    "Eastgate Hospitality": 4,
    "Fernhill Partners": 4,
    "Granite Peak Eateries": 3,
    "Heron Bay Holdings": 3,
    "Ironwood Concessions": 3,
    "Kestrel Cafes": 1,
    "Larkspur Ventures": 1,
    "Millrace Food Company": 1,
}
STORES = dict(enumerate((owner for owner, stores in OWNERS.items() for _ in range(stores)), 1001))
EXPRESS, AIRPORT, FLAGSHIP, STADIUM, RENEWED, STEP_UP, NEW, CLOSING = 1035, 1036, 1001, 1037, 1012, 1022, 1040, 1031
OPENED, WAIVER_END, CLOSED = date(2025, 3, 10), date(2025, 8, 24), date(2025, 10, 19)
RATE_RISE, STEP = date(2025, 6, 30), date(2025, 5, 1)

CHARTER = [
    ("Brand", "Saffron Lane Flatbread"),
    ("Fund", "Three Rivers market"),
    ("Charter reference", "AFC-2025-TRV02"),
    ("Effective", "2023-01-02 to 2027-12-26"),
    ("Currency", "USD"),
    ("System contribution rate", "3.00%"),
    ("Billing interval", "week"),
    ("Contribution base", "gross of delivery"),
    ("Sales basis", "gross of delivery"),
    ("Base subtracts", "Sales tax; Refunds"),
    ("Rounding", "half up"),
    ("Tolerance", "0.05"),
    ("Split waiver", "yes"),
    ("Administration fee cap", "10.00% of contributions received, year to date"),
    ("Year start", YEAR_START),
    (
        "Eligible spend",
        "broadcast media; digital media; creative production; agency retainer; consumer research; fund administration",
    ),
    ("Related parties", "Saffron Lane Studios"),
]
TERMS = [
    ("Store", "From", "Rate", "Tiers", "Flat fee", "Minimum", "Maximum", "Waiver end", "Note"),
    ("all", RATE_RISE, "3.25%", "", "", "", "", "", "Co-op vote of May 2025"),
    (FLAGSHIP, "", "", "3% up to 40,000.00; 2% above", "", "", "", "", "Flagship"),
    (RENEWED, "", "2.50%", "", "", "", "", "", "Renewal of 2019"),
    (STEP_UP, "", "1.50%", "", "", "", "", "", "Second year"),
    (STEP_UP, STEP, "2.50%", "", "", "", "", "", "Third year"),
    (EXPRESS, "", "1.00%", "", "", "125.00 a week", "", "", "Express format"),
    (AIRPORT, "", "", "", "300.00 a week", "", "", "", "Airport concession"),
    (STADIUM, "", "", "", "", "", "1,000.00 a week", "", "Stadium"),
    (NEW, "", "", "", "", "", "", WAIVER_END, "Opening waiver"),
]
ACCOUNTS = [
    ("Account", "Category", "Reported as"),
    (6110, "broadcast media", "media placement"),
    (6120, "digital media", "media placement"),
    (6200, "creative production", "production"),
    (6300, "agency retainer", "other"),
    (6400, "consumer research", "other"),
    (6900, "fund administration", "administration"),
    (7400, "franchise sales recruiting", "other"),
]
USUAL_SPEND = [  # Account, vendor, and the least and most in dollars.
    (6110, "Northlight Broadcasting", 44_000, 66_000),
    (6120, "Tidemark Digital", 22_000, 34_000),
    (6200, "Paperkite Creative", 9_000, 24_000),
    (6300, "Wren and Oak Agency", 9_500, 9_501),
    (6900, "Fund administrator", 9_000, 10_000),
]
UNUSUAL_SPEND = {
    4: [(6400, "Fieldnote Research", 14_800_00, "Spring brand tracker")],
    6: [(7400, "Northlight Broadcasting", 6_400_00, "Own a franchise radio spots")],
    8: [(6200, "Saffron Lane Studios", 8_900_00, "Menu photography")],
    9: [(6110, "Northlight Broadcasting", -2_150_00, "Refund for spots that did not air")],
    11: [(6999, "Quayside Events", 1_875_00, "Street fair booth")],
    13: [(6900, "Fund administrator", 38_000_00, "Year-end charge")],
}

# Faults, by store and week of the year (from 1).
SHORT_PAID, MADE_UP, SHORT_BY = (1007, 6), (1007, 15), 400_00
NET_OF_DELIVERY = {(1019, week) for week in range(9, 13)}
RETRIED, RETURNED = (1038, 14), (1039, 38)
SETTLED = (1027, 19)
OLD_RATE = {(1014, week) for week in range(27, 33)}
PAYS_ARREARS = (1009, 2)
NO_REPORT = (1033, 46)
DROPS_FRACTIONS = 1024


@dataclass
class Period:
    sales: list[tuple]
    remittances: list[tuple]
    spend: list[tuple]
    received: int = 0
    spent: int = 0


def dollars(cents: int) -> str:
    return f"{'-' * (cents < 0)}{abs(cents) // 100}.{abs(cents) % 100:02}"


def rate_on(store: int, day: date) -> Fraction:
    if store == STEP_UP:
        return Fraction("0.025" if day >= STEP else "0.015")
    return Fraction({RENEWED: "0.025", EXPRESS: "0.01"}.get(store) or ("0.0325" if day >= RATE_RISE else "0.03"))


def fee(store: int, base: int, rate: Fraction) -> int:
    exact = {
        AIRPORT: 300_00,
        FLAGSHIP: min(base, 40_000_00) * Fraction("0.03") + max(base - 40_000_00, 0) * Fraction("0.02"),
        EXPRESS: max(base * rate, 125_00),
        STADIUM: min(base * rate, 1_000_00),
    }.get(store, base * rate)
    return int(exact if store == DROPS_FRACTIONS else exact + Fraction(1, 2))


def add_week(period: Period, bank: list[tuple], week: int, usual: dict[int, int], dice: random.Random) -> None:
    days = [YEAR_START + timedelta(7 * (week - 1) + n) for n in range(7)]
    paid_on = days[-1] + timedelta(3)
    sweeps: dict[tuple[str, str], int] = defaultdict(int)
    for store, owner in STORES.items():
        here = store, week
        if (store == NEW and days[0] < OPENED) or (store == CLOSING and days[0] > CLOSED) or here == NO_REPORT:
            continue
        base = usual[store] * (88 + min(week, 56 - week) + dice.randrange(-8, 9)) + dice.randrange(10_000)
        tax, refunds, commission = base * 7 // 100, dice.randrange(20_00, 260_00), base * dice.randrange(20, 50) // 1000
        basis = "net of delivery" if here in NET_OF_DELIVERY else ""
        base -= commission if basis else 0
        rate = Fraction("0.03") if here in OLD_RATE else sum(rate_on(store, day) for day in days) / 7
        one_rate = store not in (AIRPORT, FLAGSHIP) and rate_on(store, days[0]) == rate_on(store, days[-1])
        applied = f"{dollars(int(rate * 10_000))}%" if one_rate else ""
        figures = map(dollars, (base + tax + refunds, tax, refunds, commission))
        period.sales.append((store, days[-1], *figures, applied, basis))
        if store == NEW and days[-1] <= WAIVER_END:
            continue
        extra, memo = {
            SHORT_PAID: (-SHORT_BY, ""),
            MADE_UP: (SHORT_BY, "includes 400.00 for an earlier week"),
            PAYS_ARREARS: (OPENING_ARREARS[PAYS_ARREARS[0]], "includes arrears from last year"),
            SETTLED: (0, "settled against a credit the franchisor owed the store; no cash was sent"),
        }.get(here, (0, ""))
        paid = fee(store, base, rate) + extra
        reference = "" if here == SETTLED else f"AF25{week:02}{owner[:3].upper()}"
        period.remittances.append((store, days[-1], dollars(paid), paid_on, reference, memo))
        period.received += 0 if here in (SETTLED, RETURNED) else paid
        if here != SETTLED:
            sweeps[owner, reference] += paid
        if here in (RETRIED, RETURNED):
            bank.append((paid_on + timedelta(2), f"ACH RETURN R01 {owner.upper()}", reference, -paid))
        if here == RETRIED:
            bank.append((paid_on + timedelta(5), f"ACH CREDIT {owner.upper()} RETRY", reference, paid))
    bank += [(paid_on, f"ACH CREDIT {owner.upper()}", reference, cents) for (owner, reference), cents in sweeps.items()]


def add_spend(period: Period, bank: list[tuple], number: int, start: date, dice: random.Random) -> None:
    lines = [(account, vendor, dice.randrange(low * 100, high * 100), "") for account, vendor, low, high in USUAL_SPEND]
    for at, (account, vendor, cents, memo) in enumerate(lines + UNUSUAL_SPEND.get(number, [])):
        day, invoice = start + timedelta((3, 8, 11, 16, 24, 25)[at]), f"INV-{25_000 + number * 10 + at}"
        amounts = (dollars(cents), "") if cents > 0 else ("", dollars(-cents))
        period.spend.append((invoice, day, account, vendor, memo, *amounts))
        period.spent += cents
        bank.append((day, f"ACH {'DEBIT' if cents > 0 else 'CREDIT'} {vendor.upper()}", invoice, -cents))


def write(path: Path, rows: list[tuple]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream, lineterminator="\n").writerows(rows)


def write_common(folder: Path) -> None:
    write(folder / "charter.csv", [("Term", "Value"), *CHARTER])
    write(folder / "terms.csv", TERMS)
    write(folder / "accounts.csv", ACCOUNTS)
    write(folder / "columns.csv", [("Heading", "Means"), ("Till total", "Sales reported"), ("Swept", "Remitted")])
    roster = [(s, owner, OPENED if s == NEW else "", CLOSED if s == CLOSING else "") for s, owner in STORES.items()]
    write(folder / "roster.csv", [("Store", "Franchisee", "Open date", "Close date"), *roster])


def write_period(folder: Path, period: Period, start: date, balance: int) -> None:
    dates = [("Period start", start), ("Period end", start + timedelta(27))]
    write(folder / "charter.csv", [("Term", "Value"), *dates, ("Prior balance", dollars(balance))])
    sales = ("Store", "Week ending", "Till total", "Sales tax", "Refunds", "Delivery commission", "Rate", "Basis")
    write(folder / "sales.csv", [sales, *period.sales])
    remittances = ("Store", "Week ending", "Swept", "Payment date", "Reference", "Memo")
    write(folder / "remittances.csv", [remittances, *period.remittances])
    write(folder / "spend.csv", [("Invoice", "Date", "Account", "Vendor", "Memo", "Debit", "Credit"), *period.spend])


def write_bank(folder: Path, lines: list[tuple]) -> None:
    """One statement a quarter, and January's, which holds the cash for the year's last week."""
    quarters: dict[str, list[tuple]] = defaultdict(list)
    balance = OPENING_BALANCE
    for day, text, reference, cents in sorted(lines, key=lambda line: line[0]):
        balance += cents
        name = f"{day.year}-q{(day.month + 2) // 3}"
        quarters[name].append((day, text, reference, dollars(cents), dollars(balance)))
    for name, rows in quarters.items():
        write(folder / f"{name}.csv", [("Date", "Description", "Reference", "Amount", "Balance"), *rows])


def main(folder: Path) -> None:
    dice = random.Random(SEED)
    usual = {store: dice.randrange(17_000, 34_000) for store in STORES}
    usual |= {FLAGSHIP: 52_000, EXPRESS: 12_000, STADIUM: 31_000}
    bank: list[tuple] = [
        (date(2025, 9, 30), "INTEREST PAID", "", 412_18),
        (date(2026, 1, 15), "ACCOUNT SERVICE CHARGE", "", -35_00),
    ]
    balance = OPENING_BALANCE
    for number in range(1, 14):
        period, start = Period([], [], []), YEAR_START + timedelta(28 * (number - 1))
        for week in range(4 * number - 3, 4 * number + 1):
            add_week(period, bank, week, usual, dice)
        add_spend(period, bank, number, start, dice)
        write_period(folder / f"P{number:02}", period, start, balance)
        balance += period.received - period.spent
    arrears = [(store, dollars(cents)) for store, cents in OPENING_ARREARS.items()]
    write(folder / "P01" / "stores.csv", [("Store", "Opening arrears"), *arrears])
    write_common(folder / "common")
    write_bank(folder / "common" / "bank", bank)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent / "year")
