"""How alike two clues are, in meaning and in spelling.

A text's spelling is the set of its words and their four-letter *pieces*, each hashed to a column.
"""

import functools
import re
import zlib
from array import array
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from halfsaid.models.arrays import Floats, unit

_BUCKETS = 1 << 20
_PIECE_LENGTH = 4
_VECTOR_WIDTH = 512
# Likeness in meaning is exp(this * (cosine - 1)). Both were chosen on people's rounds.
_SHARPNESS = 2.0
_SPELLING_WEIGHT = 0.3


class Texts(NamedTuple):
    """Some texts in the two forms that are compared. `meanings` has a unit vector for each."""

    meanings: Floats
    # A sparse matrix with a unit row a text.
    spellings: Any

    def part(self, rows: Any) -> "Texts":
        return Texts(self.meanings[rows], self.spellings[rows])


@functools.lru_cache(maxsize=20_000)
def _pieces(word: str) -> tuple[int, ...]:
    # The marks tell a word's ends from its middle, and a piece from a whole word.
    pieces = [f"<{word}>"[at : at + _PIECE_LENGTH] + "~" for at in range(len(word) - 1)]
    return tuple(zlib.crc32(piece.encode()) % _BUCKETS for piece in (word, *pieces))


def _count_pieces(texts: Sequence[str]) -> Any:
    """Words and their four-letter pieces, which catch names that an encoder does not know."""
    from scipy import sparse

    columns, ends = array("i"), [0]
    for text in texts:
        columns.extend(set().union(*map(_pieces, re.findall(r"\w+", text.casefold()))))
        ends.append(len(columns))
    ones = np.ones(len(columns), np.float32)
    return sparse.csr_array((ones, np.asarray(columns), ends), shape=(len(texts), _BUCKETS))


def spelling_vectors(texts: Sequence[str]) -> Floats:
    """Unit vectors of the texts' spellings, which stand in for meanings where there is no model."""
    pieces = _count_pieces(texts).tocoo()
    vectors = np.zeros((len(texts), _VECTOR_WIDTH), np.float32)
    # With signs, pieces that share a place cancel as often as they add.
    signs = pieces.col // _VECTOR_WIDTH % 2 * 2 - 1
    np.add.at(vectors, (pieces.row, pieces.col % _VECTOR_WIDTH), signs)
    return unit(vectors)


class Spellings:
    """Weighs the pieces of words by some texts: a piece that is rare among them counts for more."""

    def __init__(self, texts: Sequence[str]) -> None:
        pieces = _count_pieces(texts)
        seen = np.bincount(pieces.indices, minlength=_BUCKETS)
        self._rarity = np.log((len(texts) + 1) / np.maximum(seen, 1)).astype(np.float32)
        # This is a sparse matrix, with a row for each piece and a column for each text.
        self.by_piece = self._weighed(pieces).T.tocsr()

    def of(self, texts: Sequence[str]) -> Any:
        """The spellings of any texts, in the form that `Texts.spellings` has."""
        return self._weighed(_count_pieces(texts))

    def _weighed(self, pieces: Any) -> Any:
        pieces.data = self._rarity[pieces.indices]
        lengths = np.sqrt(pieces.power(2).sum(axis=1))
        pieces.data /= np.repeat(lengths, np.diff(pieces.indptr))
        return pieces


def likeness(some: Texts, meanings: Floats, spellings_by_piece: Any) -> Floats:
    """How alike each of `some` is to each of other texts, whose spellings are given transposed."""
    alike = some.meanings @ meanings.T
    alike -= 1
    alike *= _SHARPNESS
    np.exp(alike, out=alike)
    alike += (_SPELLING_WEIGHT * some.spellings @ spellings_by_piece).toarray()
    return alike
