"""Rebuild the reader's word vectors, `vectors.npz`, from the input embeddings of all-MiniLM-L6-v2 (Apache 2.0)."""

from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
DIMENSIONS = 96
# Coarse steps compress well.
STEP = 3
OUT = Path(__file__).parents[2] / "src/crossfoot/fund/notes/vectors.npz"


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def main() -> None:
    pieces = Path(hf_hub_download(MODEL, "vocab.txt")).read_text(encoding="utf-8").split("\n")
    rows = {piece: row for row, piece in enumerate(pieces) if piece.isascii() and piece.lstrip("#").isalpha()}
    table = load_file(hf_hub_download(MODEL, "model.safetensors"))["embeddings.word_embeddings.weight"]
    vectors = unit(table[list(rows.values())])
    vectors -= vectors.mean(axis=0)
    vectors = unit(vectors @ np.linalg.svd(vectors, full_matrices=False)[2][:DIMENSIONS].T)
    words = np.frombuffer("\n".join(rows).encode(), np.uint8)
    np.savez_compressed(OUT, words=words, vectors=(np.round(vectors * 127 / STEP) * STEP).astype(np.int8))


if __name__ == "__main__":
    main()
