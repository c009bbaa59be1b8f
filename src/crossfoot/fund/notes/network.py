"""The learned part of the reader, run with numpy: a few small networks whose answers are averaged.

Each reads a passage both ways with an LSTM, lets every word attend to the others, and keeps each feature's peak.
`training/notes/train.py` holds the same network in the form that is trained.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from threadpoolctl import ThreadpoolController

from crossfoot.fund.notes.english import Floats, load_arrays, unpack_words, vector
from crossfoot.fund.notes.passages import View

HEADS = 4
_BATCH_WORDS_MAX = 1024
# Where the first network is this sure, the others are not asked.
_SURE_CHANCE_MIN = 0.97


class Chances(NamedTuple):
    clean: float
    settled: float
    partial: float


class _Network:
    def __init__(self, weights: Mapping[str, Floats], words: Mapping[str, int], concepts: Mapping[str, int]) -> None:
        self._weights, self._words, self._concepts = weights, words, concepts

    def chances(self, views: Sequence[View]) -> Floats:
        """A row for each view. Views of one length go through together, so nothing is padded."""
        rows = {word: row for row, word in enumerate(dict.fromkeys(word for view in views for word in view))}
        embedded = self._embed(list(rows))
        inputs = np.concatenate([self._linear("forward", embedded), self._linear("backward", embedded)])
        by_length: defaultdict[int, list[int]] = defaultdict(list)
        for at, view in enumerate(views):
            by_length[len(view)].append(at)
        answers = np.empty((len(views), len(Chances._fields)), np.float32)
        for length, alike in by_length.items():
            size = _BATCH_WORDS_MAX // length
            for batch in (alike[start : start + size] for start in range(0, len(alike), size)):
                words = np.array([[rows[word] for word in views[at]] for at in batch]).T
                answers[batch] = self._answer(self._recur(inputs[np.stack([words, words[::-1] + len(rows)], axis=1)]))
        return answers

    def _embed(self, words: Sequence[tuple[str, tuple[str, ...]]]) -> Floats:
        marks = np.zeros((len(words), len(self._concepts)), np.float32)
        for row, (_, concepts) in enumerate(words):
            for concept in concepts:
                marks[row, self._concepts[concept]] = 1
        own = self._weights["own"][[self._words.get(word, 0) for word, _ in words]]
        general = np.array([vector(word) for word, _ in words]) @ self._weights["general"]
        embedded: Floats = own + general + marks @ self._weights["concept"]
        return embedded

    def _recur(self, inputs: Floats) -> Floats:
        """From (word, direction, passage, gate) to (passage, word, feature). Both directions advance together."""
        recurrent = np.stack([self._weights["forward_state"], self._weights["backward_state"]])
        size = recurrent.shape[1]
        states = np.empty((*inputs.shape[:-1], size), np.float32)
        state = cell = np.zeros_like(states[0])
        for at, gates in enumerate(inputs):
            gates += state @ recurrent
            fresh = np.tanh(gates[..., 2 * size : 3 * size])
            # The logistic function, in place.
            gates *= 0.5
            opened = np.tanh(gates, out=gates)
            opened *= 0.5
            opened += 0.5
            cell = opened[..., size : 2 * size] * cell + opened[..., :size] * fresh
            states[at] = state = opened[..., 3 * size :] * np.tanh(cell)
        return np.concatenate([states[:, 0], states[::-1, 1]], axis=-1).swapaxes(0, 1).copy()

    def _answer(self, states: Floats) -> Floats:
        passages, length, _ = states.shape
        split = self._linear("attend", states).reshape(passages, length, 3, HEADS, -1)
        query, key, value = split.transpose(2, 0, 3, 1, 4)
        attention = _softmax(query @ key.swapaxes(-1, -2) / query.shape[-1] ** 0.5)
        attended = (attention @ value).swapaxes(1, 2).reshape(passages, length, -1)
        peaks = self._linear("mix", np.concatenate([states, attended], axis=-1)).max(axis=1).clip(min=0)
        return _softmax(self._linear("answer", peaks))

    def _linear(self, name: str, values: Floats) -> Floats:
        flat = values.reshape(-1, values.shape[-1]) @ self._weights[name]
        flat += self._weights[f"{name}_bias"]
        return flat.reshape(*values.shape[:-1], -1)


def _softmax(values: Floats) -> Floats:
    raised: Floats = np.exp(values - values.max(axis=-1, keepdims=True))
    raised /= raised.sum(axis=-1, keepdims=True)
    return raised


@cache
def _networks() -> list[_Network]:
    """In the file, each array's first axis is the network."""
    arrays = load_arrays("weights.npz")
    words, concepts = unpack_words(arrays.pop("words")), unpack_words(arrays.pop("concepts"))
    return [
        _Network({name: array[number].astype(np.float32) for name, array in arrays.items()}, words, concepts)
        for number in range(len(arrays["own"]))
    ]


_threads = cache(ThreadpoolController)


def chances(views: Sequence[View]) -> dict[View, Chances]:
    """What the networks make of each view. One that is repeated is scored once."""
    distinct = list(dict.fromkeys(views))
    if not distinct:
        return {}
    first, *others = _networks()
    # These matrices are small: more threads only wait for one another, and badly so on a busy machine.
    with _threads().limit(limits=1, user_api="blas"):
        answers = first.chances(distinct)
        if doubtful := np.flatnonzero(answers.max(axis=1) < _SURE_CHANCE_MIN).tolist():
            opinions = [network.chances([distinct[at] for at in doubtful]) for network in others]
            answers[doubtful] = np.mean([answers[doubtful], *opinions], axis=0)
    return dict(zip(distinct, map(Chances._make, answers.tolist()), strict=True))
