"""Array types, and the little arithmetic that several models share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]


def batches(count: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def softmax(logits: Floats, axis: int = -1) -> Floats:
    weights = np.exp(logits - logits.max(axis=axis, keepdims=True))
    chances: Floats = weights / weights.sum(axis=axis, keepdims=True)
    return chances


def soft_excess(values: Floats, over: float) -> Floats:
    """A smooth `maximum(0, values - over)`."""
    excess: Floats = np.logaddexp(0, values - over)
    return excess


def unit(vectors: Floats) -> Floats:
    """Scale each vector to length 1. A vector of zeros stays as it is."""
    scaled: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return scaled
