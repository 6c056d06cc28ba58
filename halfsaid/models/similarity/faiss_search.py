"""The process behind `find_twins`: vectors on standard input, neighbours on standard output."""

import io
import math
import sys

import numpy as np

# Past this, exact search would grow with the square of the clue bank.
_EXACT_UP_TO = 10_000


def _main() -> None:
    import faiss

    count, least = int(sys.argv[1]), float(sys.argv[2])
    vectors = np.load(io.BytesIO(sys.stdin.buffer.read()))
    size, width = vectors.shape
    recipe = "Flat" if size <= _EXACT_UP_TO else f"IVF{math.isqrt(size)},Flat"
    index = faiss.index_factory(width, recipe, faiss.METRIC_INNER_PRODUCT)
    if not index.is_trained:
        index.train(vectors)
        faiss.extract_index_ivf(index).nprobe = 4
    index.add(vectors)
    cosines, found = index.search(vectors, count)
    found[(cosines < least) | (found == np.arange(size)[:, None])] = -1
    answer = io.BytesIO()
    np.save(answer, found.astype(np.int32))
    sys.stdout.buffer.write(answer.getvalue())


if __name__ == "__main__":
    _main()
