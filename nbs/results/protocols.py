"""The splits, the error and the hardware behind every figure in this section."""

import re
import time
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from configparser import ConfigParser, SectionProxy
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp
from joblib.externals.loky import ProcessPoolExecutor
from scipy.stats import spearmanr
from sklearn.cluster import HDBSCAN
from sklearn.datasets import make_swiss_roll
from sklearn.decomposition import PCA
from sklearn.manifold import trustworthiness
from sklearn.metrics import adjusted_mutual_info_score, pairwise_distances
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier

from gae_nb import GAE, datasets
from gae_nb.evaluation.quality import compute_neighbor_recall
from gae_nb.utils.batching import Array


def read_protocol(name: str, path: str | Path = "../../settings.ini") -> SectionProxy:
    """One section of the settings file. Its `getints` reads a list of integers."""
    parser = ConfigParser(converters={"ints": lambda text: tuple(map(int, text.split()))})
    parser.read_string(Path(path).read_text(encoding="utf-8"))
    return parser[name]


class Split(NamedTuple):
    """Training and test rows, in the order of `train_test_split`."""

    X: Any
    X_test: Any
    y: Array
    y_test: Array


def split_per_class(X: Array, y: Array, n_train: int, n_test: int, seed: int) -> Split:
    """Draw `n_train` rows of each class, and up to `n_test` others."""
    rng = np.random.default_rng(seed)
    members = [rng.permutation(np.flatnonzero(y == label)) for label in np.unique(y)]
    train = np.concatenate([rows[:n_train] for rows in members])
    test = np.concatenate([rows[n_train : n_train + n_test] for rows in members])
    return Split(X[train], X[test], y[train], y[test])


def paper_splits(protocol: SectionProxy) -> Iterator[Split]:
    """A protocol's splits, reduced to principal components if it says so."""
    data = getattr(datasets, f"load_{protocol['data']}")()
    X, y = (part[: protocol.getint("rows")] for part in (data.X, data.y))
    size = int(protocol["per_class"])
    for seed in protocol.getints("seeds"):
        split = split_per_class(X.astype(np.float32) / 255, y, size, size, seed)
        if n_axes := protocol.getint("principal_components"):
            pca = PCA(n_axes, svd_solver="covariance_eigh").fit(split.X)
            split = split._replace(X=pca.transform(split.X), X_test=pca.transform(split.X_test))
        yield split


def deep_splits(protocol: SectionProxy) -> Iterator[Split]:
    """The same splits for the deep variants: standardised, if the protocol says so."""
    for split in paper_splits(protocol):
        spread = split.X.std(0) if protocol.getboolean("standardise") else 1
        yield split._replace(X=split.X / spread, X_test=split.X_test / spread)


def nearest_neighbor_error(model: Any, split: Split, n_columns: int | None = None) -> float:
    """The 1-NN test error in percent, on the first `n_columns` of a fitted model's codes."""
    codes, test_codes = (model.transform(rows)[:, :n_columns] for rows in split[:2])
    return 100 * (1 - KNeighborsClassifier(1).fit(codes, split.y).score(test_codes, split.y_test))


def map_split(name: str) -> Split:
    """One of the data sets of the maps, split four to one. MNIST has its own test rows."""
    if name == "reuters":
        X = sp.load_npz(datasets.find_local_file("reuters_r8_tfidf.npz"))
        y = np.load(datasets.find_local_file("reuters_r8_labels.npz"))["y"]
    else:
        file = np.load(datasets.find_local_file(f"{name}.npz"))
        X, y = file["X"], file.get("y", np.zeros(len(file["X"]), dtype=int))
    X = X.astype(np.float32)
    if name == "mnist":
        return Split(*train_test_split(X / 255, y, train_size=60_000, shuffle=False))
    return Split(*train_test_split(X, y, test_size=0.2, random_state=0))


def cluster_score(codes: Array, y: Array) -> float:
    """How well HDBSCAN finds the classes among the first 10,000 codes."""
    y = y[:10_000]
    smallest = max(10, len(y) // len(set(y)) // 5)
    return adjusted_mutual_info_score(y, HDBSCAN(smallest, copy=True).fit_predict(codes[:10_000]))


def map_scores(codes: Array, test_codes: Array, split: Split) -> dict[str, float]:
    """The five measures of a map. Two of them need classes."""
    labelled, scores = len(set(split.y)) > 1, {}
    if labelled:
        vote = KNeighborsClassifier().fit(codes, split.y)
        scores["accuracy"] = 100 * vote.score(test_codes, split.y_test)
    scores["recall"] = 100 * compute_neighbor_recall(split.X, split.X_test, codes, test_codes)
    scores["trust"] = trustworthiness(split.X_test[:3000], test_codes[:3000], n_neighbors=10)
    tables = (pairwise_distances(rows[:700]) for rows in (split.X_test, test_codes))
    scores["global"] = spearmanr(*(D[np.triu_indices(len(D), 1)] for D in tables)).statistic
    return scores | ({"clusters": cluster_score(codes, split.y)} if labelled else {})


def mapper(name: str, seed: int = 0, **settings: Any) -> Callable[[Any], tuple[Array, Any]]:
    """A function from training rows to their codes and to a function that places new rows."""
    warnings.simplefilter("ignore")

    def fit(X: Any) -> tuple[Array, Any]:
        if name == "openTSNE":
            embedding = import_module("openTSNE").TSNE(n_jobs=-1).fit(X)
            return np.asarray(embedding), embedding.transform
        # The peers get no seed, which would hold UMAP to one core.
        model = {
            "GAE": lambda: GAE(random_state=seed, verbose=False, **settings),
            "UMAP": lambda: import_module("umap").UMAP(compatibility_layout=False, **settings),
            "UMAP, default layout": lambda: import_module("umap").UMAP(),
            "PaCMAP": lambda: import_module("pacmap").PaCMAP(save_tree=True),
        }[name]()
        return model.fit_transform(X), model.transform

    return fit


def run_map(name: str, split: Split, seed: int = 0) -> tuple[dict[str, float], Array]:
    """One method's times and scores, and its codes of the training rows."""
    time.sleep(0.3)  # the last method's threads spin for a while
    (codes, place), fit_seconds = timed(mapper(name, seed), split.X)
    test_codes, place_seconds = timed(place, split.X_test)
    times = {"fit, s": fit_seconds, "transform, s": place_seconds}
    return times | map_scores(codes, np.asarray(test_codes), split), codes


def warm_up(name: str, split: Split) -> None:
    """Run a method once on a sample, so that no compilation is timed."""
    mapper(name)(split.X[: 500 if name == "openTSNE" else 12_000])[1](split.X_test[:200])


def mean_rows(runs: Mapping[str, Sequence[Mapping[str, float]]]) -> dict[str, dict[str, float]]:
    """For each name, the mean of its runs."""
    return {
        name: {k: np.mean([row[k] for row in rows]) for k in rows[0]} for name, rows in runs.items()
    }


def summary(values: Sequence[float]) -> str:
    """The mean, with the standard deviation if there is more than one value."""
    return f"{np.mean(values):.1f}" + (
        f" ± {np.std(values, ddof=1):.1f}" if len(values) > 1 else ""
    )


def markdown_table(rows: Mapping[str, Mapping[str, Any]]) -> str:
    """A table from {row name: {column name: cell}}. Floats keep three digits."""

    def text(cell: Any) -> str:
        if not isinstance(cell, float | np.floating):
            return str(cell)
        return f"{cell:.3g}" if abs(float(cell)) < 999.5 else f"{cell:,.0f}"

    columns = list(dict.fromkeys(column for cells in rows.values() for column in cells))
    lines = [["", *columns], ["---", *["--:"] * len(columns)]]
    lines += [
        [name, *(text(cells.get(column, "")) for column in columns)] for name, cells in rows.items()
    ]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def timed(call: Callable[..., Any], *args: Any, **kwargs: Any) -> tuple[Any, float]:
    """The call's result and its duration in seconds."""
    start = time.perf_counter()
    return call(*args, **kwargs), time.perf_counter() - start


def in_fresh_process(call: Callable[..., Any], *args: Any, **kwargs: Any) -> tuple[Any, float]:
    """The call's result and the process's peak memory in GiB."""

    def work() -> tuple[Any, float]:
        result, status = call(*args, **kwargs), Path("/proc/self/status").read_text()
        return result, int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 2**20

    with ProcessPoolExecutor(1) as pool:
        return pool.submit(work).result()


def curved_clusters(n_rows: int, seed: int = 0) -> tuple[Array, Array]:
    """Rows and their clusters. Every seed draws from the same 40 clusters."""
    shapes, rng = np.random.default_rng(0), np.random.default_rng([1, seed])
    shares = np.geomspace(300, 1, 40)
    y = np.repeat(np.arange(40), rng.multinomial(n_rows, shares / shares.sum()))
    X = rng.standard_normal((n_rows, 64), dtype=np.float32)
    for cluster, size in enumerate(np.bincount(y)):
        centre, bend = shapes.normal(size=64), shapes.normal(size=(6, 64))
        X[y == cluster] += centre + 2 * np.sin(rng.normal(size=(size, 6)) @ bend / 3 + centre)
    return X, y


def swiss_roll(n_rows: int, seed: int = 0) -> tuple[Array, Array]:
    """Points on the roll, and their places on the unrolled sheet."""
    X, t = make_swiss_roll(n_rows, random_state=seed)
    return X, np.c_[(t * np.sqrt(1 + t**2) + np.arcsinh(t)) / 2, X[:, 1]]


def relative_error(Y: Array, truth: Array) -> float:
    """The size of the errors over the spread of the truth."""
    return float(np.linalg.norm(Y - truth) / np.linalg.norm(truth - truth.mean(0)))
