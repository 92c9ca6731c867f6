"""`PLSA`: the functions of chapter 5 assembled into an estimator."""

from functools import partial
from numbers import Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.utils.validation import validate_data

from topicbook.models import checks, em, nonzeros
from topicbook.models.estimator import TopicModel, keep
from topicbook.models.logarithms import NEGLIGIBLE
from topicbook.models.mixture import best_die
from topicbook.models.plsa import fused
from topicbook.models.plsa.documents import Documents, InMemory, Parameters
from topicbook.models.threads import threads
from topicbook.models.transforming import transform_rows

SMOOTHING, DOC_SMOOTHING = 0.05, 0.1  # in tokens; docs/plsa.md says how they were chosen
MAX_TEMPERATURE = 100  # far above the point at which all topics become the same


class PLSA(TopicModel):
    """Probabilistic latent semantic analysis, fitted by EM to any non-negative histograms.

    Parameters
    ----------
    n_topics : K.
    smoothing : added to the count of every word in every topic. None lets the library choose.
    doc_smoothing : added to the count of every topic in every document. None lets the library
        choose, and it chooses 0 if `smoothing` is 0: that alone gives maximum likelihood.
    temperature : 1 is ordinary EM. Above 1 is tempered EM, which shares counts out more evenly.
    n_init : the number of random starts. The run with the highest objective is kept.
    max_iter : the most iterations from each start.
    tol : EM stops when its gains fall below this share of its climb. 0 runs every iteration.
    fold_in_iter : the iterations that `transform` makes for each document.
    random_state : the seed of the random starts.
    dtype : "float32" is faster, but then the topics can differ between processors.
    n_jobs : the number of threads, which never changes a result. None means one for each core.
    progress : whether long work shows a progress bar.

    Attributes
    ----------
    topic_word_, doc_topic_ : φ (K×V) and θ (D×K). An empty document gets 1/K.
    history_ : after each iteration, the total log-likelihood plus the smoothing terms. Under
        tempering the objective (5.12) takes the log-likelihood's place. It never falls.
    n_iter_, converged_, stop_reason_ : how the run ended.
    smoothing_, doc_smoothing_, temperature_ : the amounts that were used.
    token_weight_ : what counts as one token: 1, or the median entry of X if that is less.
    topic_word_counts_, empty_documents_, unused_topics_ : see `TopicModel`.
    """

    smoothing_: float
    doc_smoothing_: float
    temperature_: float
    token_weight_: float

    def __init__(
        self,
        n_topics: int = 10,
        *,
        smoothing: float | None = None,
        doc_smoothing: float | None = None,
        temperature: float = 1.0,
        n_init: int = 1,
        max_iter: int = 500,
        tol: float = 1e-4,
        fold_in_iter: int = 50,
        random_state: int = 0,
        dtype: str = "float64",
        n_jobs: int | None = None,
        progress: bool = True,
    ) -> None:
        self.n_topics = n_topics
        self.smoothing = smoothing
        self.doc_smoothing = doc_smoothing
        self.temperature = temperature
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.fold_in_iter = fold_in_iter
        self.random_state = random_state
        self.dtype = dtype
        self.n_jobs = n_jobs
        self.progress = progress

    def fit(self, X: Any, y: None = None, start: tuple[ArrayLike, ArrayLike] | None = None) -> Self:
        """Run EM on the D×V counts X, from random points or from the pair `start` = (θ, φ).

        Ctrl-C stops it and leaves the estimator as it was.
        """
        self._check_options()
        counts, K = self._check_counts(X), self.n_topics
        documents = InMemory(counts, K, checks.check_dtype(self.dtype, counts))
        D, V = counts.shape
        given = None if start is None else documents.start_at(*check_start(start, D, V, K))
        with threads(self.n_jobs, len(documents.rounds)) as documents.run_all:
            theta, results = self._learn(documents, given)

        validate_data(self, X, skip_check_array=True)  # notes the columns, for `transform`
        keep(self, results)
        self.doc_topic_, self.empty_documents_ = widen(theta), np.diff(counts.indptr) == 0
        return self

    @property
    def holds_word_(self) -> np.ndarray:
        """K×V flags: topic k holds at least half of what a token of the histograms weighs."""
        return self.topic_word_counts_ >= 0.5 * self.token_weight_

    def transform(self, X: Any) -> np.ndarray:
        """θ (D×K) for any documents, by fold-in. An empty one gets 1/K."""
        counts = checks.as_dtype(self._check_new_counts(X), self.dtype)
        n_iter = checks.check_integer("fold_in_iter", self.fold_in_iter)
        restraint = fused.Restraint(self.smoothing_, self.doc_smoothing_, self.temperature_)
        dtype, K = counts.dtype, len(self.topic_word_)
        phi_wk = fused.temper(np.ascontiguousarray(self.topic_word_.T, dtype), self.temperature_)

        def work(rows: slice) -> np.ndarray:
            return widen(fused.fold_in(nonzeros.block_of(counts, rows), phi_wk, restraint, n_iter))

        return transform_rows(work, counts.indptr, K, n_iter, self.n_jobs, self.progress)

    def _learn(
        self, documents: Documents, start: Parameters | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Run EM, here or on Spark. Returns θ, and the other attributes to keep."""
        restraint = self._choose_restraint(documents.token_weight)
        rng = np.random.default_rng(self.random_state)
        starts = [start] if start else (documents.random_start(rng) for _ in range(self.n_init))
        step = partial(documents.step, restraint=restraint)
        runs = (em.run_em(step, at, self.max_iter, self.tol, self.progress) for at in starts)
        # Runs that reach one optimum may differ by rounding alone, so compare ten digits.
        run = max(runs, key=lambda run: float(f"{run.history[-1]:.9e}"))
        n_wk = documents.n_wk(run.parameters, restraint)
        return run.parameters[0], run.attributes() | {
            "topic_word_": widen(run.parameters[1].T),
            "topic_word_counts_": n_wk.T.astype(np.float64, copy=False),
            "token_weight_": documents.token_weight,
            **{f"{name}_": amount for name, amount in restraint._asdict().items()},
        }

    def _check_options(self) -> None:
        checks.check_integer("n_topics", self.n_topics)
        checks.check_integer("n_init", self.n_init)
        checks.check_integer("fold_in_iter", self.fold_in_iter)
        checks.check_integer("random_state", self.random_state, least=0)
        checks.check_jobs(self.n_jobs)
        checks.check_stopping(self.max_iter, self.tol)
        checks.check_between("temperature", self.temperature, 1, MAX_TEMPERATURE)

    def _check_counts(self, X: Any) -> sparse.csr_array:
        counts = checks.check_counts(X, whole=False)
        checks.check_total(counts)
        checks.check_not_empty(counts)
        (D, V), K = counts.shape, self.n_topics
        job = f"Fitting {K:,} topics to {D:,} documents and {V:,} words"
        n_bytes = 40 * counts.nnz + 56 * K * (D + V)
        checks.check_memory(n_bytes, job, "Use fewer topics, words or documents.")
        return counts

    def _choose_restraint(self, token: float) -> fused.Restraint:
        smoothing = check_smoothing("smoothing", self.smoothing, SMOOTHING * token)
        default = DOC_SMOOTHING * token if smoothing > 0 else 0.0
        doc_smoothing = check_smoothing("doc_smoothing", self.doc_smoothing, default)
        return fused.Restraint(smoothing, doc_smoothing, float(self.temperature))


def widen(rows: np.ndarray) -> np.ndarray:
    """Rows of probabilities as float64, which add up to 1 as closely as that type allows."""
    return rows if rows.dtype == np.float64 else best_die(rows.astype(np.float64))


def check_smoothing(name: str, value: Any, default: float) -> float:
    """An amount of smoothing, with None replaced by the default."""
    if value is None:
        return default
    if isinstance(value, Real) and value == 0:
        return 0.0
    return float(checks.check_prior(f"{name}, unless it is 0 or None,", value))


def check_start(start: Any, D: int, V: int, K: int) -> tuple[np.ndarray, np.ndarray]:
    """A user's θ and φ, with their rows normalised."""
    pair = start if isinstance(start, tuple | list) else []
    tables = [np.asarray(table, dtype=np.float64) for table in pair]
    if [table.shape for table in tables] != [(D, K), (K, V)]:
        raise ValueError(f"start must be a pair (θ, φ) of shapes {(D, K)} and {(K, V)}.")
    if not all(np.all((table >= 0) & (table <= 1 / NEGLIGIBLE)) for table in tables):
        raise ValueError("start must hold probabilities: none negative, infinite or NaN.")
    return best_die(tables[0]), best_die(tables[1])
