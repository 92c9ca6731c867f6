"""Corpora for the benchmarks: a packaged one, a file of counts, or a file of texts."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from scipy import sparse

import topicbook as tb

PACKAGED = {
    "sotu": tb.datasets.load_state_of_the_union,
    "daily": tb.datasets.load_peoples_daily,
    "reviews": tb.datasets.load_reviews,
}


@dataclass
class Data:
    """A corpus, cut to its first `documents`, and then with every `merge` of them joined."""

    source: str
    text: str | None = None  # the column that holds the text, by name or position
    documents: int | None = None
    merge: int = 1

    @property
    def name(self) -> str:
        name = "/".join(Path(self.source).parts[-2:])
        name += f", first {self.documents}" if self.documents else ""
        return name + (f", merged by {self.merge}" if self.merge > 1 else "")

    @cached_property
    def texts(self) -> list[str] | None:
        """None for a file of counts."""
        if self.source in PACKAGED:
            corpus = PACKAGED[self.source]()
        elif self.text is not None:
            corpus = tb.read_corpus(
                self.source, int(self.text) if self.text.isdigit() else self.text
            )
        else:
            return None
        texts = corpus.texts[: self.documents]
        return ["\n".join(texts[d : d + self.merge]) for d in range(0, len(texts), self.merge)]

    @cached_property
    def counts(self) -> sparse.csr_array:
        if self.texts is not None:
            return tb.Vectorizer(progress=False).fit_transform(self.texts)
        X = tb.read_counts(self.source)[0][: self.documents]
        d = np.arange(X.shape[0], dtype=np.int32)
        join = sparse.csr_array((np.ones(len(d), X.dtype), (d // self.merge, d)))
        return (join @ X).sorted_indices()


def load(corpus: str) -> sparse.csr_array:
    return Data(corpus).counts


def split(X: sparse.csr_array, n: int | None = None) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Hold out every tenth document, train on the others (of the first n), and keep their words."""
    d = np.arange(X.shape[0])
    train, test = d[:n][d[:n] % 10 > 0], d[::10]
    X = X[:, X[train].sum(axis=0) > 0]
    return X[train], X[test]
