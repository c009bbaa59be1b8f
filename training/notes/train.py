"""Rebuild the reader's networks, `weights.npz`, from the written notes and those composed from them."""

import argparse
import json
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from datetime import date
from decimal import Decimal
from functools import partial
from pathlib import Path
from random import Random

import numpy as np
import torch
from compose import Example, composed, rearranged
from torch import nn
from torch.nn import functional

from crossfoot.fund.notes.english import vector
from crossfoot.fund.notes.identity import Roster
from crossfoot.fund.notes.network import HEADS, Chances
from crossfoot.fund.notes.passages import View, passages
from crossfoot.fund.notes.tokens import Calendar, tokenise

HERE = Path(__file__).parent
READER = HERE.parents[1] / "src/crossfoot/fund/notes"
CONCEPTS = list(tomllib.loads((READER / "concepts.toml").read_text(encoding="utf-8")))

WIDTH = 64
BATCH = 64
LEARNING_RATE = 4e-3
# Each epoch has the written notes this many times, and this many new composed and rearranged ones.
REPEATS, COMPOSED, REARRANGED = 2, 7000, 4000
# A rarer word has only its general vector and its concepts.
OWN_VECTOR_COUNT_MIN = 10
WORD_DROPOUT, CONCEPT_DROPOUT, FEATURE_DROPOUT = 0.07, 0.1, 0.25
# Each batch is learned a second time, moved this far in the direction that hurts most.
ADVERSARIAL_STEP = 1.0

STORE, OTHER = "STR-40295", "STR-40277"
FILLED = {"store": STORE, "name": "Harlow Foods", "other": OTHER, "other_name": "Okafor Group", "amount": "$8,564.77"}
ROSTER = Roster({STORE: FILLED["name"], OTHER: FILLED["other_name"]})
CALENDAR = Calendar(date(2026, 5, 1), date(2026, 7, 31))
REMITTED = {Decimal("8564.77"): [STORE]}

Lesson = tuple[View, int]


def lessons(note: Example) -> Iterator[Lesson]:
    """Every passage of a clean note is clean. Of a settled note's passages, only the last is known to be settled."""
    text = note.text
    for key, value in FILLED.items():
        text = text.replace(f"{{{key}}}", value)
    tokens = tokenise(text, ROSTER.find(text), CALENDAR)
    found = list(passages(text, tokens, STORE if note.place == "line" else None, REMITTED))
    for passage in found:
        label = note.other if passage.stores == (OTHER,) else note.label
        is_known = label == "clean" or passage.tokens[-1] is found[-1].tokens[-1]
        if is_known and (passage.stores or note.other == "clean"):
            yield passage.view, Chances._fields.index(label)


class Network(nn.Module):
    def __init__(self, own_words: Sequence[str]) -> None:
        super().__init__()
        self.own = nn.Embedding(len(own_words), WIDTH, padding_idx=0)
        self.general = nn.Linear(len(vector("a")), WIDTH, bias=False)
        self.concept = nn.Linear(len(CONCEPTS), WIDTH, bias=False)
        self.lstm = nn.LSTM(WIDTH, WIDTH, batch_first=True, bidirectional=True)
        self.attend = nn.Linear(2 * WIDTH, 3 * WIDTH)
        self.mix = nn.Linear(3 * WIDTH, 2 * WIDTH)
        self.answer = nn.Linear(2 * WIDTH, len(Chances._fields))
        nn.init.normal_(self.general.weight, std=0.3)
        nn.init.normal_(self.concept.weight, std=0.3)
        with torch.no_grad():
            self.own.weight *= torch.tensor([0.05 if word.isalpha() else 0.4 for word in own_words])[:, None]
            self.lstm.bias_ih_l0[WIDTH : 2 * WIDTH] = self.lstm.bias_ih_l0_reverse[WIDTH : 2 * WIDTH] = 1

    def embed(self, own: torch.Tensor, general: torch.Tensor, concepts: torch.Tensor, vital: torch.Tensor):
        """With parts hidden at random, so that a word is understood from any of them. A `vital` word stays whole."""

        def kept(chance: float) -> torch.Tensor:
            return ((torch.rand(own.shape) > chance) | vital).unsqueeze(-1)

        words = (self.general(general) + self.own(own) * kept(3 * WORD_DROPOUT)) * kept(WORD_DROPOUT)
        features = functional.dropout(torch.ones(len(own), 1, WIDTH), FEATURE_DROPOUT / 2)
        return (words + self.concept(concepts) * kept(CONCEPT_DROPOUT)) * features

    def forward(self, embedded: torch.Tensor) -> torch.Tensor:
        states = self.lstm(embedded)[0]
        split = self.attend(states).unflatten(2, (3, HEADS, -1)).permute(2, 0, 3, 1, 4)
        attended = functional.scaled_dot_product_attention(*split).transpose(1, 2).flatten(2)
        peaks = self.mix(torch.cat([states, attended], -1)).max(1).values.relu()
        return self.answer(functional.dropout(peaks, FEATURE_DROPOUT))

    def arrays(self) -> dict[str, np.ndarray]:
        arrays = {"own": self.own.weight, "general": self.general.weight.T, "concept": self.concept.weight.T}
        for name in ("attend", "mix", "answer"):
            arrays |= {name: getattr(self, name).weight.T, f"{name}_bias": getattr(self, name).bias}
        for name, (inputs, state, bias, state_bias) in zip(("forward", "backward"), self.lstm.all_weights, strict=True):
            arrays |= {name: inputs.T, f"{name}_state": state.T, f"{name}_bias": bias + state_bias}
        return {name: array.detach().half().numpy() for name, array in arrays.items()}


def batches(epoch: Sequence[Lesson], random: Random) -> list[list[Lesson]]:
    """Passages of one length go together, so nothing is padded."""
    by_length = defaultdict(list)
    for lesson in random.sample(epoch, len(epoch)):
        by_length[len(lesson[0])].append(lesson)
    cut = [alike[start : start + BATCH] for alike in by_length.values() for start in range(0, len(alike), BATCH)]
    return random.sample(cut, len(cut))


def train(epochs: Sequence[Sequence[Lesson]], own_words: Sequence[str], seed: int) -> dict[str, np.ndarray]:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(seed)
    random = Random(seed)
    steps = [batch for epoch in random.sample(epochs, len(epochs)) for batch in batches(epoch, random)]
    words = list(dict.fromkeys(word for epoch in epochs for view, _ in epoch for word in view))
    rows, own_rows = ({word: row for row, word in enumerate(listed)} for listed in (words, own_words))
    tables = (
        torch.tensor([own_rows.get(word, 0) for word, _ in words]),
        torch.from_numpy(np.array([vector(word) for word, _ in words])),
        torch.tensor([[float(concept in concepts) for concept in CONCEPTS] for _, concepts in words]),
        torch.tensor([not word.isalpha() or "negation" in concepts for word, concepts in words]),
    )
    network = Network(own_words)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LEARNING_RATE, len(steps), pct_start=0.1)
    for batch in steps:
        at = torch.tensor([[rows[word] for word in view] for view, _ in batch])
        labels = torch.tensor([label for _, label in batch])
        embedded = network.embed(*(table[at] for table in tables))
        embedded.retain_grad()
        optimiser.zero_grad()
        loss(network(embedded), labels).backward(retain_graph=True)
        worst = functional.normalize(embedded.grad, dim=(1, 2)) * ADVERSARIAL_STEP
        loss(network(embedded + worst), labels).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        schedule.step()
    return network.arrays()


def loss(answers: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
    return functional.cross_entropy(answers, labels, label_smoothing=0.01, reduction="sum") / BATCH


def read_notes(path: Path) -> list[Example]:
    notes = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    return [Example(note["text"], note["place"], note["label"], note.get("other", "clean")) for note in notes]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notes", nargs="*", type=Path, default=sorted(HERE.glob("written-*.jsonl")))
    parser.add_argument("--networks", type=int, default=4)
    parser.add_argument("--epochs", type=int, default=13)
    parser.add_argument("--out", type=Path, default=READER / "weights.npz")
    options = parser.parse_args()

    random, written = Random(0), [note for path in options.notes for note in read_notes(path)]
    core = [lesson for note in written for lesson in lessons(note)]
    epochs = []
    for _ in range(options.epochs):
        notes = (*composed(random, COMPOSED), *rearranged(random, written, REARRANGED))
        epochs.append(core * REPEATS + [lesson for note in notes for lesson in lessons(note)])
    counts = Counter(word for view, _ in core for word, _ in view)
    marks = {word for view, _ in epochs[0] for word, _ in view if not word.isalpha()}
    own_words = ["", *sorted(marks | {word for word, count in counts.items() if count >= OWN_VECTOR_COUNT_MIN})]
    lists = {"words": own_words, "concepts": CONCEPTS}
    packed = {name: np.frombuffer("\n".join(listed).encode(), np.uint8) for name, listed in lists.items()}

    with ProcessPoolExecutor() as cores:
        trained = list(cores.map(partial(train, epochs, own_words), range(options.networks)))
    np.savez(options.out, **packed, **{name: np.stack([one[name] for one in trained]) for name in trained[0]})
    print(f"Wrote {len(trained)} networks to {options.out}")


if __name__ == "__main__":
    main()
