"""A script that finds each vector's nearest neighbours with faiss, for `twins.find_twins`.

It reads unit vectors on standard input, and writes their neighbours' rows on standard output, both
as .npy. Its arguments are how many to look for and the least cosine. It has its own process, since
faiss and torch crash together on macOS.
"""

import io
import math
import sys

import numpy as np

# Past this many vectors the search is approximate, since an exact one grows with their square.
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
        # The vectors are put in clusters, and a search looks in only the nearest four.
        faiss.extract_index_ivf(index).nprobe = 4
    index.add(vectors)
    cosines, found = index.search(vectors, count)
    # A neighbour that is too far, or is the vector itself, becomes -1.
    found[(cosines < least) | (found == np.arange(size)[:, None])] = -1
    answer = io.BytesIO()
    np.save(answer, found.astype(np.int32))
    sys.stdout.buffer.write(answer.getvalue())


if __name__ == "__main__":
    _main()
