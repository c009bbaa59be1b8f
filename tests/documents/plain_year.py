"""`examples/year` worked out the plain way, day by day, from its CSV files. It uses nothing from crossfoot.

The terms are typed in from the charter and the terms table. What was received comes from the bank statements alone.
"""

import csv
from collections import Counter
from datetime import date, timedelta
from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal

CENT = Decimal("0.01")
GROUPS = {"6110": "media placement", "6120": "media placement", "6200": "production", "6900": "administration"}


def rows(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


def percent_on(store, day):
    if store == "1022":
        return Decimal("1.5") if day < date(2025, 5, 1) else Decimal("2.5")
    if store == "1012":
        return Decimal("2.5")
    if store == "1035":
        return Decimal(1)
    if store == "1040" and day <= date(2025, 8, 24):
        return Decimal(0)
    return Decimal(3) if day < date(2025, 6, 30) else Decimal("3.25")


def owed(row):
    store, last = row["Store"], date.fromisoformat(row["Week ending"])
    base = Decimal(row["Till total"]) - Decimal(row["Sales tax"]) - Decimal(row["Refunds"])
    if row["Basis"] == "net of delivery":
        base += Decimal(row["Delivery commission"])
    fee = sum(base * percent_on(store, last - timedelta(back)) for back in range(7)) / 700
    if store == "1001":
        fee = base * 3 / 100 if base <= 40_000 else 1200 + (base - 40_000) * 2 / 100
    elif store == "1035":
        fee = max(fee, Decimal(125))
    elif store == "1036":
        fee = Decimal(300)
    elif store == "1037":
        fee = min(fee, Decimal(1000))
    return fee.quantize(CENT, ROUND_HALF_UP)


def work_out(year):
    """For each period: what each store owed and paid, spend by group, ineligible spend and the closing balance."""
    banked = Counter()
    for path in (year / "common" / "bank").iterdir():
        for line in rows(path):
            banked[line["Reference"]] += Decimal(line["Amount"])
    balance = Decimal(rows(year / "P01" / "charter.csv")[-1]["Value"])
    periods, received_so_far, administration_so_far, excess_so_far = {}, 0, 0, 0
    for folder in sorted(year.glob("P*")):
        required, received, swept, spend, barred = Counter(), Counter(), Counter(), Counter(), 0
        for row in rows(folder / "sales.csv"):
            required[row["Store"]] += owed(row)
        remittances = [row for row in rows(folder / "remittances.csv") if row["Reference"]]
        for row in remittances:
            swept[row["Reference"]] += Decimal(row["Swept"])
        for row in remittances:
            assert banked[row["Reference"]] in (0, swept[row["Reference"]])
            received[row["Store"]] += Decimal(row["Swept"]) if banked[row["Reference"]] else 0
        for row in rows(folder / "spend.csv"):
            amount = Decimal(row["Debit"] or 0) - Decimal(row["Credit"] or 0)
            spend[GROUPS.get(row["Account"], "other")] += amount
            barred += amount if row["Account"] == "7400" else 0
        received_so_far += received.total()
        administration_so_far += spend["administration"]
        excess = max(administration_so_far - (received_so_far / 10).quantize(CENT, ROUND_DOWN) - excess_so_far, 0)
        excess_so_far += excess
        balance += received.total() - spend.total()
        periods[folder.name] = {
            "required": required,
            "received": received,
            "spend": spend,
            "ineligible": barred + excess,
            "closing": balance,
        }
    return periods
