"""`VariationalLDA`: the functions of chapters 12 and 13 assembled into an estimator."""

from collections.abc import Iterator
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.utils.validation import validate_data

from topicbook.models import checks, dirichlet, em
from topicbook.models.estimator import PerDocument, keep
from topicbook.models.lda import batch, online
from topicbook.models.lda.documents import Documents, InMemory
from topicbook.models.lda.e_step import infer_gamma
from topicbook.models.lda.priors import Priors, suit_corpus
from topicbook.models.lda.variational_options import VariationalOptions
from topicbook.models.shuffling import mini_batches
from topicbook.progress import progress_bar


class VariationalLDA(VariationalOptions):
    """Latent Dirichlet allocation, fitted by mean-field variational inference.

    Parameters
    ----------
    n_topics : K.
    method : "batch" updates λ after each pass, and "online" after each mini-batch.
    alpha : the prior on θ, for each topic: one number or K numbers. None lets the library choose.
    eta : the prior on φ, for each word: one number. None lets the library choose.
    learn_priors : True learns both, False neither, and "alpha" or "eta" that one. "auto" learns η
        in a batch fit, if it is None and there are ten tokens a word. More did not predict better.
    max_iter : the most passes over the corpus.
    tol : fitting stops when its gains fall below this share of its climb. 0 runs every pass.
    max_doc_iter, fold_in_iter : the most updates of one γ, in fitting and in `transform`. None is
        10, or 100 if α is learned: an unfinished γ is too flat, and would make α too large.
    doc_tol : a document is done when its γ changes by less than this, on average.
    batch_size : the most documents in a mini-batch.
    learning_offset, learning_decay : online step t has the size (offset + t) ** -decay.
    corpus_size : the number of documents in the whole stream. `partial_fit` needs it.
    evaluate_every : the passes between entries of `bounds_`. 0 makes none.
    random_state : the seed of the first λ, and of the order of the documents.
    dtype : "float32" is faster, but then the topics can differ between processors.
    n_jobs : the threads of the E-step. None means one for each core.
    progress : whether long work shows a progress bar.

    Attributes
    ----------
    topic_word_, doc_topic_ : the means of φ (K×V) and θ (D×K) under q.
    lam_, gamma_ : λ and γ. `partial_fit` keeps no γ, and so no `doc_topic_`.
    history_ : the bound after each pass. Online, it is an estimate summed during the pass.
    bounds_ : {pass: `bound(X)` after that pass}, as `evaluate_every` asks.
    alpha_, eta_ : the priors at the end. n_iter_, n_steps_ : passes made, and updates of λ.
    converged_, stop_reason_ : how `fit` ended.
    topic_word_counts_, empty_documents_, unused_topics_ : see `TopicModel`.
    """

    lam_: np.ndarray
    alpha_: np.ndarray
    eta_: float
    n_steps_: int
    gamma_ = PerDocument()

    def fit(self, X: Any, y: None = None, lam: ArrayLike | None = None) -> Self:
        """Fit the D×V counts X, from topics seeded with random documents or from the given λ.

        Ctrl-C stops it and leaves the estimator as it was.
        """
        priors, counts = self._check_options(self.method == "online"), self._check_counts(X)
        checks.check_not_empty(counts)
        fit, results = self._learn(InMemory(counts), priors, lam)
        gamma = fit.gamma
        if self.method == "online":  # most documents were last seen under older topics
            gamma = self._infer(counts, fit.lam, fit.priors.alpha, self._doc_iter(priors))

        validate_data(self, X, skip_check_array=True)  # notes the columns, for `transform`
        keep(self, results)
        self.gamma_, self.doc_topic_ = gamma, dirichlet.mean(gamma)
        self.empty_documents_ = np.diff(counts.indptr) == 0
        return self

    def partial_fit(self, X: Any, y: None = None, lam: ArrayLike | None = None) -> Self:
        """Take online steps through X, one piece of a stream of `corpus_size` documents.

        It carries on from the present λ, or else starts as `fit` does.
        """
        priors, fitted = self._check_options(online=True), hasattr(self, "lam_")
        counts = self._check_counts(X)
        documents, D = InMemory(counts), counts.shape[0]
        corpus_size = self._check_corpus_size(D)
        if fitted:
            validate_data(self, X, reset=False, skip_check_array=True)
            lam = self.lam_ if lam is None else lam
        start = self._first_lam(lam, documents, np.random.default_rng(self.random_state))
        if fitted:
            priors = priors._replace(  # keep what has been learned
                alpha=self.alpha_ if priors.learn_alpha or self.alpha is None else priors.alpha,
                eta=self.eta_ if priors.learn_eta or self.eta is None else priors.eta,
            )
        learner = online.Learner(start, priors, self.n_steps_ if fitted else 0)
        schedule, effort = self._schedule(), self._effort(self._doc_iter(priors))
        with progress_bar(D, "documents", self.progress) as bar:
            for rows in mini_batches(np.arange(D), self.batch_size):
                seen = documents.summarise(rows, learner.lam, learner.priors, effort)
                learner.step(seen, corpus_size, schedule)
                bar.update(len(rows))

        validate_data(self, X, skip_check_array=True)
        keep(self, describe_topics(learner.lam, learner.priors, learner.n_steps))
        return self

    def transform(self, X: Any, normalize: bool = True) -> np.ndarray:
        """θ (D×K) for any documents, or their γ. An empty one gets the prior mean."""
        counts = checks.as_dtype(self._check_new_counts(X), self.dtype)
        gamma = self._infer(counts, self.lam_, self.alpha_, self.fold_in_iter)
        return dirichlet.mean(gamma) if normalize else gamma

    def bound(self, X: Any, corpus_size: int | None = None) -> float:
        """The bound on log p(X) under the fitted λ; or on a larger corpus, of which X is a sample.

        It measures progress on the training corpus. To compare models, use `score`.
        """
        counts = checks.as_dtype(self._check_new_counts(X), self.dtype)
        D = counts.shape[0]
        size = D if corpus_size is None else checks.check_integer("corpus_size", corpus_size, D)
        priors = Priors(self.alpha_, self.eta_, False, False)
        return self._bound(InMemory(counts), self.lam_, priors, size)

    def _learn(
        self, documents: Documents, priors: Priors, lam: ArrayLike | None = None
    ) -> tuple[batch.Fit, dict[str, Any]]:
        """Make the passes, here or on Spark. Returns the last fit, and the attributes to keep."""
        priors = suit_corpus(priors, self.learn_priors, documents.word_counts)
        rng, effort = np.random.default_rng(self.random_state), self._effort(self._doc_iter(priors))
        learner = online.Learner(self._first_lam(lam, documents, rng), priors)
        if self.method == "batch":
            start = batch.Fit(documents.flat_gamma(self.n_topics), learner.lam, priors)
            one_pass = partial(documents.one_pass, effort=effort)
            passes = batch.despite_underflow(batch.passes(one_pass, start))
        else:
            look = partial(documents.summarise, effort=effort)
            passes = online.passes(look, documents.shape[0], learner, self._schedule(), rng)
        bounds: dict[int, float] = {}
        passes = self._watch(passes, documents, bounds)
        run = em.follow(passes, self.max_iter, self.tol, self.progress)
        fit, n_steps = run.parameters, learner.n_steps or len(run.history)
        topics = describe_topics(fit.lam, fit.priors, n_steps)
        return fit, topics | run.attributes() | {"bounds_": bounds}

    def _first_lam(self, lam: Any, documents: Documents, rng: np.random.Generator) -> np.ndarray:
        if lam is None:
            return documents.seeded_lam(self.n_topics, rng)
        return self._check_lam(lam, documents.shape[1])

    def _bound(self, documents: Documents, lam: np.ndarray, priors: Priors, size: int) -> float:
        sample = documents.summarise(None, lam, priors, self._effort(self.fold_in_iter))
        return online.estimate_bound(sample, lam, priors.eta, size)

    def _infer(self, X: sparse.csr_array, lam: np.ndarray, alpha: np.ndarray, n: int) -> np.ndarray:
        return infer_gamma(X, lam, alpha, self._effort(n), self.progress)

    def _watch(self, passes: Iterator, documents: Documents, bounds: dict[int, float]) -> Iterator:
        """The passes, unchanged. Fills in `bounds` on the way."""
        for t, (fit, objective) in enumerate(passes, start=1):
            if self.evaluate_every and t % self.evaluate_every == 0:
                bounds[t] = self._bound(documents, fit.lam, fit.priors, documents.shape[0])
            yield fit, objective


def describe_topics(lam: np.ndarray, priors: Priors, n_steps: int) -> dict[str, Any]:
    return {
        "lam_": lam,
        "alpha_": priors.alpha,
        "eta_": priors.eta,
        "n_steps_": n_steps,
        "topic_word_": dirichlet.mean(lam),
        "topic_word_counts_": np.maximum(lam - priors.eta, 0),
    }
