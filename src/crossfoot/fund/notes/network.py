"""The learned part of the reader, run with numpy: a few small networks whose answers are averaged.

Each reads a passage both ways with an LSTM, lets every word attend to the others, and keeps each feature's peak.
`training/notes/train.py` holds the same network in the form that is trained.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from crossfoot.fund.notes.english import Floats, load_arrays, unpack_words, vector
from crossfoot.fund.notes.passages import View

HEADS = 4
_BATCH_WORDS_MAX = 1024


class Chances(NamedTuple):
    clean: float
    settled: float
    partial: float


class _Networks:
    """Every array's first axis is the network."""

    def __init__(self) -> None:
        arrays = load_arrays("weights.npz")
        self._words, self._concepts = unpack_words(arrays.pop("words")), unpack_words(arrays.pop("concepts"))
        self._weights = {name: array.astype(np.float32) for name, array in arrays.items()}

    def embed(self, words: Sequence[tuple[str, tuple[str, ...]]]) -> Floats:
        """(network, word, feature)"""
        marks = np.zeros((len(words), len(self._concepts)), np.float32)
        for row, (_, concepts) in enumerate(words):
            marks[row, [self._concepts[concept] for concept in concepts]] = 1
        own = self._weights["own"][:, [self._words.get(word, 0) for word, _ in words]]
        general = np.array([vector(word) for word, _ in words]) @ self._weights["general"]
        embedded: Floats = own + general + marks @ self._weights["concept"]
        return embedded

    def chances(self, embedded: Floats) -> Floats:
        """From (network, passage, word, feature), for passages of one length, to (passage, answer)."""
        states = self._recur(embedded)
        networks, passages, length, _ = states.shape
        split = self._linear("attend", states).reshape(networks, passages, length, 3, HEADS, -1)
        query, key, value = split.transpose(3, 0, 1, 4, 2, 5)
        attention = _softmax(query @ key.swapaxes(-1, -2) / query.shape[-1] ** 0.5)
        attended = (attention @ value).swapaxes(2, 3).reshape(networks, passages, length, -1)
        peaks = self._linear("mix", np.concatenate([states, attended], axis=-1)).max(axis=2).clip(min=0)
        mean: Floats = _softmax(self._linear("answer", peaks)).mean(axis=0)
        return mean

    def _linear(self, name: str, values: Floats) -> Floats:
        flat = values.reshape(len(values), -1, values.shape[-1]) @ self._weights[name]
        flat += self._weights[f"{name}_bias"][:, None]
        return flat.reshape(*values.shape[:-1], -1)

    def _recur(self, embedded: Floats) -> Floats:
        """Both directions of every network advance together, one word at a time."""
        inputs = np.stack([self._linear("forward", embedded), self._linear("backward", embedded[:, :, ::-1])])
        recurrent = np.stack([self._weights["forward_state"], self._weights["backward_state"]])
        size = recurrent.shape[2]
        states = np.empty((*inputs.shape[:-1], size), np.float32)
        state = cell = np.zeros_like(states[..., 0, :])
        for at in range(states.shape[3]):
            gates = inputs[..., at, :] + state @ recurrent
            opened = np.tanh(gates / 2) / 2 + 0.5
            fresh = np.tanh(gates[..., 2 * size : 3 * size])
            cell = opened[..., size : 2 * size] * cell + opened[..., :size] * fresh
            states[..., at, :] = state = opened[..., 3 * size :] * np.tanh(cell)
        return np.concatenate([states[0], states[1, :, :, ::-1]], axis=-1)


def _softmax(values: Floats) -> Floats:
    raised: Floats = np.exp(values - values.max(axis=-1, keepdims=True))
    raised /= raised.sum(axis=-1, keepdims=True)
    return raised


_networks = cache(_Networks)


def chances(views: Sequence[View]) -> dict[View, Chances]:
    """What the networks make of each view. One that is repeated is scored once."""
    if not views:
        return {}
    rows = {word: row for row, word in enumerate(dict.fromkeys(word for view in views for word in view))}
    embedded = _networks().embed(list(rows))
    by_length: defaultdict[int, list[View]] = defaultdict(list)
    for view in dict.fromkeys(views):
        by_length[len(view)].append(view)
    scored = {}
    for length, alike in by_length.items():
        size = _BATCH_WORDS_MAX // length
        for batch in (alike[start : start + size] for start in range(0, len(alike), size)):
            answers = _networks().chances(embedded[:, [[rows[word] for word in view] for view in batch]])
            scored.update(zip(batch, map(Chances._make, answers.tolist()), strict=True))
    return scored
