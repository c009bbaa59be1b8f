"""The learned part of the reader, run with numpy: a few small networks whose answers are averaged.

Each reads a passage both ways with an LSTM, lets every word attend to the others, and keeps each feature's peak.
`training/notes/train.py` holds the same network in the form that is trained.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from crossfoot.fund.notes.english import Floats, load_arrays, unpack_words, vector
from crossfoot.fund.notes.passages import View

HEADS = 4
_BATCH = 48
# Where the first network is this sure, the others are not asked.
_SURE_CHANCE_MIN = 0.97


class Chances(NamedTuple):
    clean: float
    settled: float
    partial: float


class _Network:
    def __init__(self, weights: Mapping[str, Floats], words: Mapping[str, int], concepts: Mapping[str, int]) -> None:
        self._weights, self._words, self._concepts = weights, words, concepts
        # The logistic function is (tanh(x / 2) + 1) / 2. With its gates halved beforehand, one tanh serves all four.
        self._halves = np.repeat(np.array([0.5, 0.5, 1, 0.5], np.float32), len(weights["forward_state"]))
        self._recurrent = np.stack([weights["forward_state"], weights["backward_state"]]) * self._halves

    def chances(self, views: Sequence[View]) -> Floats:
        """A row for each view. Views of about one length are read together, and their padding is then cut off."""
        rows = {word: row for row, word in enumerate(dict.fromkeys(chain.from_iterable(views)))}
        embedded = self._embed(list(rows))
        inputs = np.concatenate([self._linear("forward", embedded), self._linear("backward", embedded)]) * self._halves
        answers = np.empty((len(views), len(Chances._fields)), np.float32)
        order = sorted(range(len(views)), key=lambda at: len(views[at]))
        for batch in (order[start : start + _BATCH] for start in range(0, len(order), _BATCH)):
            words = np.zeros((len(views[batch[-1]]), 2, len(batch)), np.intp)
            for place, at in enumerate(batch):
                words[: len(views[at]), 0, place] = listed = list(map(rows.__getitem__, views[at]))
                words[: len(listed), 1, place] = listed[::-1]
            words[:, 1] += len(rows)
            states = self._recur(inputs, words)
            first = 0
            for length, count in Counter(len(views[at]) for at in batch).items():
                forward, backward = states[:length, :, first : first + count].transpose(1, 2, 0, 3)
                answers[batch[first : first + count]] = self._answer(np.concatenate([forward, backward[:, ::-1]], -1))
                first += count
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

    def _recur(self, inputs: Floats, words: NDArray[np.intp]) -> Floats:
        """The state after each of `words`, rows of `inputs` by (word, direction, passage)."""
        size = self._recurrent.shape[1]
        states = np.empty((*words.shape, size), np.float32)
        state = cell = np.zeros_like(states[0])
        for at, rows in enumerate(words):
            gates = state @ self._recurrent
            gates += inputs[rows]
            np.tanh(gates, out=gates)
            fresh = gates[..., 2 * size : 3 * size].copy()
            gates += 1
            gates *= 0.5
            cell = gates[..., size : 2 * size] * cell + gates[..., :size] * fresh
            states[at] = state = gates[..., 3 * size :] * np.tanh(cell)
        return states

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
