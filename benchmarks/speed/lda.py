"""Each library's LDA behind one interface, and the one scorer of their topics.

A contestant takes the training counts, K, a trial and the library's own options. Peers are
imported where they are used, so that a missing one stops nothing else.
"""

import warnings
from collections.abc import Callable
from dataclasses import replace
from math import ceil
from typing import Any, NamedTuple

import numpy as np
from corpora import Data, split
from scipy import sparse
from sklearn.decomposition import LatentDirichletAllocation

from speed.trial import Trial
from topicbook.models.completion import halve, perplexity
from topicbook.models.dirichlet import mean
from topicbook.models.lda.fold_in import fold_in
from topicbook.models.tokens import document_starts, to_tokens

ALPHA, ETA = 0.1, 0.01
SCORED_TOKENS = 50_000  # held-out documents are thinned to about this, to keep scoring cheap


class Fit(NamedTuple):
    phi: np.ndarray
    alpha: Any
    model: Any = None


class Split:
    """The training documents that are not empty, and the two halves of the held-out ones.

    These come from the whole corpus even if `data` is cut short: a few would make a noisy score.
    """

    def __init__(self, data: Data) -> None:
        first = data.documents and ceil(data.documents / data.merge)
        train, test = split(replace(data, documents=None).counts if first else data.counts, first)
        self.train = train[train.sum(axis=1) > 0]
        self.shown, self.hidden = halve(test[:: max(1, round(test.sum() / SCORED_TOKENS))])

    def perplexity(self, phi: np.ndarray, alpha: Any) -> float:
        return perplexity(self.hidden, fold_in(self.shown, phi, alpha, progress=False), phi)

    def score(self, fit: Fit) -> dict[str, float]:
        return {"perplexity": self.perplexity(fit.phi, ALPHA)}


def token_lists(X: Any) -> list[list[str]]:
    """Each document as a list of words, with a word's column for its name."""
    docs, words = to_tokens(X)
    names = np.arange(X.shape[1]).astype(str).astype(object)
    return [d.tolist() for d in np.split(names[words], document_starts(docs, X.shape[0])[1:-1])]


def in_column_order(phi: Any, vocabulary: Any) -> np.ndarray:
    return mean(np.array(phi, dtype=float)[:, np.argsort([int(w) for w in vocabulary])])


def bags(X: Any) -> list[list[tuple[int, float]]]:
    """gensim's form of a corpus."""
    rows = map(slice, X.indptr[:-1], X.indptr[1:])
    return [list(zip(X.indices[row].tolist(), X.data[row].tolist())) for row in rows]


def ours(estimator: Callable, X: Any, K: int, trial: Trial, **options: Any) -> Fit:
    model = estimator(K, random_state=trial.seed, n_jobs=trial.threads, progress=False, **options)
    with trial.timed():
        model.fit(X)
    return Fit(model.topic_word_, model.alpha_, model)


def tomotopy(X: Any, K: int, trial: Trial, sweeps: int, fixed: bool = False) -> Fit:
    from tomotopy import LDAModel

    warnings.filterwarnings("ignore", "The training result may differ")  # on several threads
    model = LDAModel(k=K, seed=trial.seed, **({"alpha": ALPHA, "eta": ETA} if fixed else {}))
    if fixed:
        model.optim_interval = 0
    for document in token_lists(X):
        model.add_doc(document)
    with trial.timed():
        model.train(sweeps, workers=trial.threads)
    phi = [model.get_topic_word_dist(k) for k in range(K)]
    return Fit(in_column_order(phi, model.used_vocabs), np.array(model.alpha, dtype=float))


def topica(X: Any, K: int, trial: Trial, schedule: dict | None = None, **options: Any) -> Fit:
    from topica import LDA, Corpus

    corpus = Corpus.from_documents(token_lists(X))
    model = LDA(K, seed=trial.seed, num_threads=trial.threads, **options)
    with trial.timed():
        model.fit(corpus, progress=False, **(schedule or {}))
    return Fit(in_column_order(model.topic_word, model.vocabulary), np.array(model.alpha))


def scikit_learn(X: Any, K: int, trial: Trial, dtype: str = "float64", **options: Any) -> Fit:
    LatentDirichletAllocation(2, n_jobs=trial.threads).fit(np.eye(4))  # starts its workers
    model = LatentDirichletAllocation(K, random_state=trial.seed, n_jobs=trial.threads, **options)
    X = sparse.csr_matrix(X, dtype=dtype)
    with trial.timed():
        model.fit(X)
    return Fit(mean(model.components_.astype(float)), model.doc_topic_prior_, model)


def gensim(X: Any, K: int, trial: Trial, batch: bool = False, **options: Any) -> Fit:
    from gensim.models import LdaModel, LdaMulticore

    if trial.threads > 1:
        estimator, options = LdaMulticore, options | {"workers": trial.threads, "batch": batch}
    else:
        estimator, options = LdaModel, options | {"update_every": int(not batch)}
    corpus, names = bags(X), {w: w for w in range(X.shape[1])}
    with trial.timed():
        model = estimator(corpus, K, names, random_state=trial.seed, **options)
    return Fit(mean(model.get_topics().astype(float)), model.alpha.astype(float), model)
