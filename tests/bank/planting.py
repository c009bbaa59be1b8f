"""A seeded fund whose payments go wrong in known ways. What reached the bank is kept apart from any matching."""

import random
from dataclasses import dataclass, field
from datetime import date, timedelta

from tests.bank.funds import Row

START, END = date(2026, 5, 4), date(2026, 8, 2)
FAULTS = ("missing", "partial", "returned", "retried", "twice returned", "split", "split and returned", "late")
SURNAMES = "Harlow Okafor Lindqvist Peñasco Tennant O'Dwyer Brandt Castellan Marrow Vesper Ardley Munro".split()  # noqa: SIM905
TRADES = ("Foods", "Foods II", "Foods West LLC", "Dining", "Group", "& Sons", "Holdings Inc", "Kitchens")


@dataclass
class Planted:
    rows: list = field(default_factory=list)
    lines: list = field(default_factory=list)
    remitted: dict = field(default_factory=dict)
    banked: dict = field(default_factory=dict)
    faults: dict = field(default_factory=dict)


def after(day, business_days):
    while business_days or day.weekday() > 4:
        day += timedelta(1)
        business_days -= bool(business_days and day.weekday() < 5)
    return day


def plant(seed, *, stores=12, weekly=False, flat=False, naming="store", neighbours=False, fault_rate=0.3):
    """`naming` is what the bank's text holds: the `store`'s id, only its `franchisee`, or often `nobody`."""
    rng, planted = random.Random(seed), Planted()
    names = [f"{surname} {trade}" for surname in rng.sample(SURNAMES, 1 + min(stores // 6, 11)) for trade in TRADES]
    names = rng.sample(names, min(len(names), max(2, stores * 2 // 3)))
    owners = {f"STR-{51001 + n}": rng.choice(names) for n in range(stores)}
    ends = [START + timedelta(6 + 7 * week) for week in range(-neighbours, 13 + neighbours)] if weekly else [None]
    for end in ends:
        together = {}
        dates = {name: after(end or START + timedelta(rng.randint(30, 50)), 2) for name in names}
        for store, name in owners.items():
            cents = 50_000 if flat else rng.randint(200_000, 2_000_000)
            said = name.upper().replace("&", "AND").replace("'", "") + (f" {store}" if naming == "store" else "")
            day = after(dates[name], rng.randint(0, 2))
            if end and not START <= end <= END:
                planted.lines.append((day, f"ACH CREDIT {said}", cents))
                continue
            planted.rows.append(Row(store, name, cents, dates[name], week_ending=end))
            fault = rng.choice(FAULTS) if rng.random() < fault_rate / len(ends) else None
            if fault == "late" and neighbours:
                fault = None
            planted.remitted[store] = planted.remitted.get(store, 0) + cents
            planted.banked[store] = planted.banked.get(store, 0) + _pay(
                rng, planted, fault, day, said, cents, together, name
            )
            planted.faults.setdefault(store, []).extend([fault] * bool(fault))
        _batch(rng, planted, together, naming)
    planted.lines += [(date(2026, 6, 30), "INTEREST PAID", 1_204), (date(2026, 6, 15), "RETURNED ITEM FEE", -1_500)]
    return planted


def _pay(rng, planted, fault, day, said, cents, together, name):
    """Put one payment on the statement, and return how much of it stayed there."""
    part = rng.randint(cents // 10, cents * 9 // 10)
    moves = {
        None: [],
        "missing": [],
        "late": [(8, cents)],
        "partial": [(0, part)],
        "returned": [(0, cents), (2, -cents)],
        "retried": [(0, cents), (2, -cents), (rng.randint(3, 8), cents)],
        "twice returned": [(0, cents), (1, -cents), (3, cents), (4, -cents)],
        "split": [(0, part), (rng.randint(0, 3), cents - part)],
        "split and returned": [(0, part), (1, cents - part), (3, -part)],
    }[fault]
    for wait, amount in moves:
        planted.lines.append((after(day, wait), f"ACH {'CREDIT' if amount > 0 else 'RETURN R01'} {said}", amount))
    if fault:
        return sum(amount for _, amount in moves)
    together.setdefault(name, []).append((day, said, cents))
    return cents


def _batch(rng, planted, together, naming):
    for payments in together.values():
        day, said, _ = payments[0]
        if len(payments) > 1 and rng.random() < 0.5:
            stores = " ".join(text.split()[-1] for _, text, _ in payments[1:]) if naming == "store" else ""
            payments = [(day, f"{said} {stores}", sum(cents for _, _, cents in payments))]
        for day, said, cents in payments:
            nameless = naming == "nobody" and rng.random() < 0.5
            planted.lines.append((day, "BRANCH DEPOSIT" if nameless else f"ACH CREDIT {said}", cents))
