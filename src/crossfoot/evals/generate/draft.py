"""The numbers behind one pack. A draft starts clean, and its family then plants what the pack is about."""

from dataclasses import dataclass, field
from datetime import date, timedelta
from random import Random

from crossfoot.evals import wordings
from crossfoot.evals.corpus import Finding

ADMINISTRATION = "fund administration"
ELIGIBLE = ("media placement", "creative production", "agency retainer", "local store marketing", "consumer research")
BASIS_POINTS = 10_000

_BRANDS = ("Kestrel Flatbread", "Dunmore Creamery", "Ostrava Grill", "Pellam Coffee House", "Sorrel Salad Works")
_MARKETS = ("Eastmere", "Foxhollow", "Granite Bay", "Larkfield", "Millrace", "Northgate", "Redfern", "Tidewater")
_FRANCHISEES = (
    "Alderbank Foods",
    "Brackenridge LLC",
    "Corvane Dining",
    "Dellwyn & Roake",
    "Elmstead Group",
    "Farrowgate Inc",
    "Glenmarrow Eats",
    "Hollin Quay Co",
    "Ivorygate Partners",
    "Jessamy Holdings",
    "Kilbrook Kitchens",
    "Longacre Ventures",
)
_PAYEES = ("Bellwether Media", "Cinder Lane Studio", "Overlook Research", "Paperkite Agency", "Signalhouse Outdoor")
_QUARTERS = tuple(
    (date(2026, month, 1), date(2026, month + 2, last)) for month, last in ((1, 31), (4, 30), (7, 30), (10, 31))
)


@dataclass(eq=False, slots=True)
class StoreRow:
    """Rates are in basis points. `sales` is what the store reported, and `required` what it truly owes."""

    id: str
    franchisee: str
    applied: int
    sales: int
    delivery: int
    required: int
    remitted: int
    note: str = ""
    net_of_delivery: bool = False
    settled: bool = False


@dataclass(eq=False, slots=True)
class SpendRow:
    id: str
    day: date
    category: str
    payee: str
    amount: int


@dataclass(eq=False, slots=True)
class CaseNote:
    text: str


Row = StoreRow | SpendRow | CaseNote


@dataclass(slots=True)
class Draft:
    """`turn` counts the family's earlier packs, so that its wordings are all used before one is repeated."""

    id: str
    random: Random
    turn: int
    brand: str
    market: str
    start: date
    end: date
    rate: int
    cap_rate: int
    prior_balance: int
    register: str = "active"
    stores: list[StoreRow] = field(default_factory=list)
    spend: list[SpendRow] = field(default_factory=list)
    notes: list[CaseNote] = field(default_factory=list)
    variances: dict[str, int] = field(default_factory=dict)
    planted: dict[Finding, Row] = field(default_factory=dict)
    untouched: list[StoreRow] = field(default_factory=list)

    @property
    def received(self) -> int:
        return sum(store.remitted for store in self.stores if not store.settled)

    @property
    def cap(self) -> int:
        return self.received * self.cap_rate // BASIS_POINTS

    def take_store(self) -> StoreRow:
        """A store that nothing has been planted on."""
        return self.untouched.pop()

    def day(self) -> date:
        return self.start + timedelta(self.random.randint(0, (self.end - self.start).days))

    def word(self, wording: str, store: StoreRow) -> str:
        return wording.format(
            store=store.id,
            name=store.franchisee,
            amount=f"${dollars(store.remitted)}",
            other=self.stores[self.stores.index(store) - 1].id,
            day=self.day(),
            reference=self.random.randint(10_000, 99_999),
        )

    def allocate(self, category: str, amount: int) -> SpendRow:
        payee = "fund administrator" if category == ADMINISTRATION else self.random.choice(_PAYEES)
        number = 10_000 * (len(self.spend) + 1) + self.random.randrange(10_000)
        self.spend.append(SpendRow(f"ALC-{number}", self.day(), category, payee, amount))
        return self.spend[-1]


def dollars(cents: int) -> str:
    return f"{cents // 100:,}.{cents % 100:02}"


def clean_draft(pack_id: str, random: Random, turn: int) -> Draft:
    """Every store pays what it owes, and all spend is eligible. Administration is added once receipts are known."""
    start, end = random.choice(_QUARTERS)
    draft = Draft(
        pack_id,
        random,
        turn,
        brand=random.choice(_BRANDS),
        market=random.choice(_MARKETS),
        start=start,
        end=end,
        rate=random.choice((200, 250, 300, 350, 400)),
        cap_rate=random.choice((1000, 1200, 1500)),
        prior_balance=random.randint(1_000_000, 20_000_000),
    )
    size = random.randint(4, 8)
    for number, name in zip(
        random.sample(range(10_000, 100_000), size), random.sample(_FRANCHISEES, size), strict=True
    ):
        sales = random.randint(15_000_000, 70_000_000)
        owed = sales * draft.rate // BASIS_POINTS
        delivery = random.randint(sales // 100, sales // 9)
        draft.stores.append(StoreRow(f"STR-{number}", name, draft.rate, sales, delivery, owed, owed))
    for store in draft.stores:
        store.note = draft.word(random.choice(wordings.RECEIPTS), store)
    for category in random.sample(ELIGIBLE, random.randint(2, 4)):
        draft.allocate(category, random.randint(200_000, 2_500_000))
    draft.notes.append(CaseNote(random.choice(wordings.ROUTINE)))
    draft.untouched = random.sample(draft.stores, size)
    return draft
