"""The options of `VariationalLDA`, which documents them, and the checks on them."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from topicbook.models import checks
from topicbook.models.estimator import TopicModel
from topicbook.models.lda import online
from topicbook.models.lda.e_step import Effort
from topicbook.models.lda.priors import Priors, choose_priors

ALPHA, ETA = 0.1, 0.1  # the default priors; docs/priors.md says how they were chosen


class VariationalOptions(TopicModel):
    def __init__(
        self,
        n_topics: int = 10,
        *,
        method: str = "batch",
        alpha: ArrayLike | None = None,
        eta: float | None = None,
        learn_priors: bool | str = "auto",
        max_iter: int = 100,
        tol: float = 1e-3,
        max_doc_iter: int | None = None,
        fold_in_iter: int = 100,
        doc_tol: float = 1e-3,
        batch_size: int = 512,
        learning_offset: float = 1.0,
        learning_decay: float = 0.7,
        corpus_size: int | None = None,
        evaluate_every: int = 0,
        random_state: int = 0,
        dtype: str = "float64",
        n_jobs: int | None = None,
        progress: bool = True,
    ) -> None:
        self.n_topics = n_topics
        self.method = method
        self.alpha = alpha
        self.eta = eta
        self.learn_priors = learn_priors
        self.max_iter = max_iter
        self.tol = tol
        self.max_doc_iter = max_doc_iter
        self.fold_in_iter = fold_in_iter
        self.doc_tol = doc_tol
        self.batch_size = batch_size
        self.learning_offset = learning_offset
        self.learning_decay = learning_decay
        self.corpus_size = corpus_size
        self.evaluate_every = evaluate_every
        self.random_state = random_state
        self.dtype = dtype
        self.n_jobs = n_jobs
        self.progress = progress

    def _doc_iter(self, priors: Priors) -> int:
        if self.max_doc_iter is None:
            return 100 if priors.learn_alpha else 10
        return checks.check_integer("max_doc_iter", self.max_doc_iter)

    def _effort(self, max_iter: int) -> Effort:
        max_iter = checks.check_integer("fold_in_iter", max_iter)
        return Effort(max_iter, float(self.doc_tol), checks.check_jobs(self.n_jobs))

    def _schedule(self) -> online.Schedule:
        return online.Schedule(self.batch_size, float(self.learning_offset), self.learning_decay)

    def _check_lam(self, lam: Any, V: int) -> np.ndarray:
        lam = np.array(lam, dtype=np.float64, order="F")
        if lam.shape != (self.n_topics, V):
            raise ValueError(
                f"λ has shape {lam.shape}, but n_topics and X ask for {(self.n_topics, V)}."
            )
        if not checks.SMALLEST_PRIOR / 2 <= lam.min() <= lam.max() <= 1e150:
            raise ValueError("λ must hold finite positive numbers, from 1e-12 up.")
        return lam

    def _check_options(self, online: bool) -> Priors:
        for name in ("n_topics", "fold_in_iter", "batch_size"):
            checks.check_integer(name, getattr(self, name))
        for name in ("evaluate_every", "random_state"):
            checks.check_integer(name, getattr(self, name), least=0)
        for name, most in [("doc_tol", 1e12), ("learning_offset", 1e12), ("learning_decay", 1)]:
            checks.check_between(name, getattr(self, name), 0, most)
        if self.method not in ("batch", "online"):
            raise ValueError(f'method must be "batch" or "online", not {self.method!r}.')
        checks.check_stopping(self.max_iter, self.tol)
        checks.check_jobs(self.n_jobs)
        priors = choose_priors(self.alpha, self.eta, self.learn_priors, self.n_topics, ALPHA, ETA)
        if self.learn_priors == "auto":
            return priors._replace(learn_alpha=False, learn_eta=priors.learn_eta and not online)
        return priors

    def _check_counts(self, X: Any) -> sparse.csr_array:
        counts = checks.as_dtype(checks.check_counts(X, whole=False), self.dtype)
        (D, V), K = counts.shape, self.n_topics
        job = f"Fitting {K:,} topics to {D:,} documents and {V:,} words"
        remedy = "Use fewer topics or words, or give the documents to partial_fit in pieces."
        checks.check_memory(40 * counts.nnz + 64 * K * (D + V), job, remedy)
        return counts

    def _check_corpus_size(self, least: int) -> int:
        if self.corpus_size is None:
            raise ValueError(
                "partial_fit must know how many documents the whole stream holds, to weigh each "
                "piece against the prior. Set corpus_size; an estimate will do."
            )
        return checks.check_integer("corpus_size", self.corpus_size, least)
