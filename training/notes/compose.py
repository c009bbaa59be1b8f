"""More training notes, composed from `grammar.toml` and by rearranging the written ones."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

GRAMMAR = tomllib.loads(Path(__file__).with_name("grammar.toml").read_text(encoding="utf-8"))
RULES = GRAMMAR["rules"]
# Each top rule's place, its labels for {store} and {other}, and its share of the notes.
KINDS = {
    "settled": ("case", "settled", "clean", 25),
    "clean": ("case", "clean", "clean", 35),
    "settled_beside_clean": ("case", "settled", "clean", 9),
    "both_settled": ("case", "settled", "settled", 2),
    "both_clean": ("case", "clean", "clean", 2),
    "partial": ("case", "partial", "clean", 4),
    "settled_row": ("line", "settled", "clean", 10),
    "clean_row": ("line", "clean", "clean", 11),
    "partial_row": ("line", "partial", "clean", 2),
}
CHOICE = re.compile(r"\[([^\[\]]*)\]")
SLOT = re.compile(r"\{(\w+)((?: \w+=\w+)*)\}|~([\w-]+)")
FILLER = re.compile(r"\b(?:the|a|its|their|was|has been) ")
TARGET = re.compile(r"\{store\}|\{name\}")
DUES = re.compile(
    r"\b(?:(?:ad|advertising|marketing|brand) (?:fund )?(?:fee|dues|contribution|levy)|contribution|levy)\b"
)
THIS_MONEY = re.compile(
    r"\{amount|fund|\bad|quarter|period|May|Ju[nl]|Q2|cash|bank|deposit|\bno|remit|royalt|\bsen[dt]", re.I
)
TELLING = re.compile(r"credit|rebate|refund|allowance|owe|net|offset|contra|against|off\b|cash|paid|wire|ach|che", re.I)
TWICE_NAMED = ("{name} ({store})", "{store} ({name})", "{store} {name}", "{name} at {store}", "store {store}")
BESIDE = ("(next door to %s)", "(same mall as %s)", "(not %s)", "(the one near %s)", "(managed by the team from %s)")
UNNAMED = (
    "one store",
    "one franchisee",
    "the store",
    "this operator",
    "the Elm Street location",
    "every store",
    "Acme",
)


class Example(NamedTuple):
    """`label` is about {store} or {name}, and `other` about {other} or {other_name}."""

    text: str
    place: str
    label: str
    other: str = "clean"


def expand(text: str, random: Random, aliases: Mapping[str, str] = {}) -> str:
    def fill(slot: re.Match[str]) -> str:
        if slot[3]:
            return inflect(slot[3], aliases.get("tense", "past"))
        name = aliases.get(slot[1], slot[1])
        if name not in RULES:
            assert name in ("store", "other", "amount"), name
            return slot[0]
        inner = {**aliases, **dict(pair.split("=") for pair in slot[2].split())}
        return expand(random.choice(RULES[name]), random, inner)

    while "[" in text:
        text = CHOICE.sub(lambda choice: random.choice(choice[1].split("|")), text)
    return SLOT.sub(fill, text)


def inflect(verb: str, tense: str) -> str:
    if tense == "base":
        return verb
    first, dash, last = verb.rpartition("-")
    past = re.sub(r"(?<![aeiou])y$", "i", last).removesuffix("e") + "ed"
    forms = GRAMMAR["irregular"].get(last, f"{past} {past} {last.removesuffix('e')}ing").split()
    return first + dash + forms[("past", "done", "ing").index(tense)]


def composed(random: Random, count: int) -> Iterator[Example]:
    for rule in random.choices(list(KINDS), [kind[-1] for kind in KINDS.values()], k=count):
        text = expand(f"{{{rule}}}", random)
        yield Example(FILLER.sub("", text) if random.random() < 0.15 else text, *KINDS[rule][:3])


def rearranged(random: Random, written: Sequence[Example], count: int) -> Iterator[Example]:
    """A written note with another store's note beside it, under a new scope, or about other money."""
    single = [as_case_note(note) for note in written if "{other" not in note.text and note.label != "partial"]
    simple = [note for note in single if note.label == "settled" and not re.search(r"[.;:?!] ", note.text)]
    swappable = [note for note in simple if DUES.search(note.text) and not THIS_MONEY.search(DUES.sub("", note.text))]
    plain = [note.text for note in single if note.label == "clean" and not TELLING.search(note.text)]
    harmless = [word for text in plain for word in text.split() if word.isalpha()]
    for _ in range(count):
        note, beside, fact, draw = random.choice(single), random.choice(single), random.choice(simple), random.random()
        if draw < 0.3:
            texts = random.sample([note.text, TARGET.sub("{other}", beside.text).replace("{amount}", "amount")], 2)
            if TARGET.search(note.text) or TARGET.search(beside.text):
                yield Example(" ".join(map(sentence, texts)), "case", note.label, beside.label)
        elif draw < 0.4 and beside.label == "clean" and (note.label == "settled" or not TARGET.search(note.text)):
            if not TARGET.search(beside.text) or random.random() < 0.5:
                yield note._replace(text=f"{sentence(beside.text)} {note.text}")
        elif draw < 0.55:
            frame, label = random.choice(
                [("{confirms}", "settled")] * 2 + [("{alleges}", "clean"), ("{asks}", "clean")]
            )
            yield Example(expand(frame, random) + fact.text[0].lower() + fact.text[1:], "case", label)
        elif draw < 0.67:
            money, label = random.choice([("{charge}", "clean"), ("{old_dues}", "clean"), ("{dues}", "settled")])
            yield Example(DUES.sub(expand(money, random), random.choice(swappable).text), "case", label)
        elif draw < 0.73:
            # Words that say nothing, so that the absence of cash is not taken for a settlement.
            text, place = " ".join(random.choices(harmless, k=random.randint(2, 12))), random.choice(("line", "case"))
            yield Example(text if place == "line" else f"{{store}} {text}", place, "clean")
        elif draw < 0.8:
            yield note._replace(text=TARGET.sub(random.choice(UNNAMED), note.text))
        elif draw < 0.85:
            yield note._replace(text=TARGET.sub(random.choice(TWICE_NAMED), note.text, count=1))
        elif draw < 0.92:
            yield note._replace(text=TARGET.sub(random.choice(("the store", "franchisee")), note.text), place="line")
        elif draw < 0.96 and len(TARGET.findall(note.text)) == 1 and "}'" not in note.text:
            yield note._replace(text=TARGET.sub(f"\\g<0> {random.choice(BESIDE) % '{other}'}", note.text))
        else:
            yield note


def as_case_note(note: Example) -> Example:
    joint = (": ", " ", " - ")[len(note.text) % 3]
    return note._replace(text=f"{{store}}{joint}{note.text}", place="case") if note.place == "line" else note


def sentence(text: str) -> str:
    return text if text.endswith((".", "?", "!")) else f"{text}."
