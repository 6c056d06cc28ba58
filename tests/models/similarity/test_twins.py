import numpy as np
import pytest

from halfsaid.models.arrays import unit
from halfsaid.models.similarity.twins import find_twins


@pytest.mark.parametrize("count", [3, 12_000])
def test_twins_are_found_in_small_and_large_banks(count):
    vectors = np.random.default_rng(0).normal(size=(count, 64))
    vectors[-1] = vectors[0] + 0.01
    twins = find_twins(unit(vectors), 0.95)
    assert np.argwhere(twins >= 0)[:, 0].tolist() == [0, count - 1]
    assert twins[[0, -1]].max(axis=1).tolist() == [count - 1, 0]
