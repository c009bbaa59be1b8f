"""Sentence vectors from all-MiniLM-L6-v2, run through ONNX. The model is fetched once, by name, and then cached."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from crossfoot.core.errors import InputError, Problem, needs_extra

_MODEL = "Xenova/all-MiniLM-L6-v2"
_TOKENS_MAX = 256


def minilm(texts: Sequence[str]) -> list[list[float]]:
    """One vector for each text. It needs the `embed` extra."""
    tokenizer, session = _model()
    vectors = []
    for text in texts:
        encoded = tokenizer.encode(text)
        inputs = {
            "input_ids": encoded.ids,
            "attention_mask": encoded.attention_mask,
            "token_type_ids": encoded.type_ids,
        }
        [states] = session.run(["last_hidden_state"], {name: [values] for name, values in inputs.items()})
        vectors.append(states[0].mean(axis=0).tolist())
    return vectors


@cache
def _model() -> tuple[Any, Any]:
    with needs_extra("embed"):
        from huggingface_hub import hf_hub_download
        from onnxruntime import InferenceSession
        from tokenizers import Tokenizer, Truncation
    try:
        words, weights = (hf_hub_download(_MODEL, name) for name in ("tokenizer.json", "onnx/model.onnx"))
    except OSError as error:
        remedy = "Connect once so that it can be cached, or leave out --embed."
        raise InputError(Problem(f"The model {_MODEL} could not be fetched.", remedy=remedy)) from error
    tokenizer = Tokenizer.from_file(words)
    tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=_TOKENS_MAX)
    return tokenizer.compile(), InferenceSession(weights, providers=["CPUExecutionProvider"])
