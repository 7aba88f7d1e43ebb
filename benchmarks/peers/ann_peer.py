"""Builds one native vector index on one thread, and times its searches for `benchmarks/run ann`.

Usage: ann_peer.py ENGINE METRIC FOLDER, where the folder holds base.fvecs and queries.fvecs.
It prints its version and its build time. Then, for each line `K EF` that it reads, it answers
every query, and prints the seconds that took followed by all of the positions found.
"""

import sys
import time
from collections.abc import Callable, Sequence
from importlib.metadata import version
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]
Found = NDArray[np.integer] | Sequence[Sequence[int]]
# Takes k and ef, and returns the search to time, so that preparing requests is not counted.
Searcher = Callable[[int, int], Callable[[], Found]]

# The links and build effort that Lucene and Qdrant default to.
LINKS = 16
BUILD_EFFORT = 100


def read_fvecs(path: Path) -> Vectors:
    values = np.fromfile(path, dtype="<f4")
    return np.ascontiguousarray(values.reshape(-1, values[:1].view("<i4")[0] + 1)[:, 1:])


def hnswlib(base: Vectors, queries: Vectors, metric: str, _: Path) -> Searcher:
    from hnswlib import Index

    index = Index(space="l2" if metric == "L2" else "ip", dim=base.shape[1])
    index.init_index(max_elements=len(base), M=LINKS, ef_construction=BUILD_EFFORT)
    index.add_items(base, num_threads=1)

    def searcher(k: int, ef: int) -> Callable[[], Found]:
        index.set_ef(ef)
        return lambda: index.knn_query(queries, k=k, num_threads=1)[0]

    return searcher


def symphonyqg(base: Vectors, queries: Vectors, metric: str, _: Path) -> Searcher:
    from rabitqlib import SymqgIndex

    index = SymqgIndex(base.shape[1], metric="ip" if metric == "DOT" else "l2", seed=1)
    index.add(base, num_threads=1)
    return lambda k, ef: lambda: index.search(queries, k=k, ef_search=ef, num_threads=1)[0]


def qdrant(base: Vectors, queries: Vectors, metric: str, folder: Path) -> Searcher:
    import qdrant_edge as q

    distance = q.Distance.Euclid if metric == "L2" else q.Distance.Dot
    config = q.EdgeConfig(
        vectors=q.EdgeVectorParams(size=base.shape[1], distance=distance),
        hnsw_config=q.HnswIndexConfig(
            m=LINKS, ef_construct=BUILD_EFFORT, full_scan_threshold=10, max_indexing_threads=1
        ),
        quantization_config=q.ScalarQuantizationConfig(type=q.ScalarType.Int8, always_ram=True),
        optimizers=q.EdgeOptimizersConfig(
            default_segment_number=1, max_segment_size=1 << 30, indexing_threshold=1
        ),
        max_search_threads=1,
    )
    (folder / "qdrant").mkdir()
    shard = q.EdgeShard.create(str(folder / "qdrant"), config)
    for start in range(0, len(base), 1000):
        rows = enumerate(base[start : start + 1000].tolist(), start)
        shard.update(q.UpdateOperation.upsert_points([q.Point(i, row) for i, row in rows]))
    while shard.optimize():
        pass

    def searcher(k: int, ef: int) -> Callable[[], Found]:
        rescored = q.QuantizationSearchParams(rescore=True, oversampling=min(2.0, ef / k))
        params = q.SearchParams(hnsw_ef=ef, quantization=rescored)
        requests = [
            q.SearchRequest(q.Query.Nearest(row), k, params=params) for row in queries.tolist()
        ]
        return lambda: [[int(hit.id) for hit in shard.search(request)] for request in requests]

    return searcher


ENGINES: dict[str, tuple[str, Callable[[Vectors, Vectors, str, Path], Searcher]]] = {
    "hnswlib": ("hnswlib", hnswlib),
    "qdrant": ("qdrant-edge-py", qdrant),
    "symphonyqg": ("rabitqlib", symphonyqg),
}


def main(engine: str, metric: str, folder: Path) -> None:
    package, build = ENGINES[engine]
    base, queries = read_fvecs(folder / "base.fvecs"), read_fvecs(folder / "queries.fvecs")
    print(package, version(package), flush=True)
    started = time.perf_counter()
    searcher = build(base, queries, metric, folder)
    print(time.perf_counter() - started, flush=True)
    for line in sys.stdin:
        k, ef = map(int, line.split())
        search = searcher(k, ef)
        started = time.perf_counter()
        found = search()
        seconds = time.perf_counter() - started
        padded = ([*row, *[-1] * (k - len(row))] for row in found)
        print(seconds, *(position for row in padded for position in row), flush=True)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], Path(sys.argv[3]))
