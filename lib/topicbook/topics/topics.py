"""`Topics`: a vectoriser and a model that were fitted together, and what they can be asked."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, fields
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy import sparse

from topicbook.evaluation.diagnostics import concept_diagnostics, topic_diagnostics
from topicbook.evaluation.ranking import best_first
from topicbook.evaluation.relevance import relevance
from topicbook.files import FilePath
from topicbook.models.checks import check_between, check_integer
from topicbook.models.estimator import TopicModel
from topicbook.models.lsa.lsa import LSA
from topicbook.models.spaces import NEGLIGIBLE, TopicSpace, VectorSpace
from topicbook.text.corpus import Corpus
from topicbook.text.vectorizer import Vectorizer
from topicbook.topics import saving
from topicbook.topics.concepts import ConceptSpace
from topicbook.topics.lookup import find_document
from topicbook.topics.queries import Baseline, Queries, weigh

if TYPE_CHECKING:
    from topicbook.topics.report.report import Report

WORDS_PER_CONCEPT = 5


@dataclass(repr=False, eq=False)
class Topics(Queries):
    """The topics of a corpus. Row d of `counts` and of the model is the document `ids[d]`."""

    vectorizer: Vectorizer
    model: TopicModel | LSA
    ids: list
    counts: sparse.csr_array
    idf: np.ndarray
    metadata: pd.DataFrame  # the corpus's other columns, if it had any
    texts: list[str] | None  # None if it was loaded from a file that does not hold them

    def __repr__(self) -> str:
        D, V = self.counts.shape
        empty = np.sum(np.diff(self.counts.indptr) == 0)
        return f"<{self._what} of {D:,} documents ({empty:,} empty), {V:,} words>"

    @property
    def _what(self) -> str:
        if isinstance(self.model, LSA):
            return f"{len(self.model.components_)} concepts"
        return f"{len(self.model.topic_word_)} topics ({self.model.unused_topics_.sum()} unused)"

    def top_words(self, n: int = 10, relevance: float = 1.0) -> pd.DataFrame:
        """The n most probable words of each topic: one row a topic, one column a rank.

        A `relevance` below 1, such as 0.6, favours words that other topics use little (chapter 18).
        A word that the topic does not hold is left blank, so an unused topic is a blank row.
        LSA's words are in order of the size of their loadings, with "-" before a negative one.
        """
        loadings = self._by_relevance(relevance)
        width = min(check_integer("n", n), len(self._words))
        rows = [
            ["-" * int(row[w] < 0) + self._words[w] for w in best_first(np.abs(row), n)]
            for row in loadings
        ]
        padded = np.array([row + [""] * (width - len(row)) for row in rows], dtype=object)
        table = pd.DataFrame(padded, columns=range(1, width + 1))
        return table.rename_axis(index="topic", columns="rank")

    def document_topics(self) -> pd.DataFrame:
        """θ (for LSA, UΣ) as a table: one row for each document's id, one column a topic."""
        table = pd.DataFrame(self._coordinates, index=self.ids)
        return table.rename_axis(index="id", columns="topic")

    def concepts_for(self, id: Hashable, n: int | None = 3) -> pd.DataFrame:
        """A document's strongest topics or concepts, each with its `weight` and its top `words`.

        An LSA concept has two ends. It is ranked by the size of its weight, whatever the sign,
        and described by the words at the document's end.
        """
        d = find_document(self._rows, id)
        weight, loadings = self._coordinates[d], self._loadings()
        best = best_first(self._checked(self._if_placed(d, np.abs(weight)), id), n)
        ends = [np.maximum(np.sign(weight[k]) * loadings[k], 0) for k in best]
        words = [[self._words[w] for w in best_first(end, WORDS_PER_CONCEPT)] for end in ends]
        columns = {"weight": weight[best], "words": [", ".join(some) for some in words]}
        return pd.DataFrame(columns, index=pd.Index(best, name="topic"))

    def diagnostics(self, n_words: int = 10) -> pd.DataFrame:
        """One row a topic: share, coherence, exclusivity, distance, unused and duplicate_of.

        `topic_diagnostics` explains the columns, and `concept_diagnostics` their meaning for LSA.
        """
        if check_integer("n_words", n_words, least=2) not in self._diagnosed:
            self._diagnosed[n_words] = self._diagnose(n_words)
        return self._diagnosed[n_words].copy()

    @cached_property
    def _diagnosed(self) -> dict[int, pd.DataFrame]:
        return {}

    def _diagnose(self, n_words: int) -> pd.DataFrame:
        self._need_documents()
        model = self.model
        if isinstance(model, LSA):
            A = weigh(self.counts, self.idf)
            return concept_diagnostics(A, model.singular_values_, self._loadings(), n_words)
        arrays = self.counts, model.doc_topic_, model.topic_word_
        return topic_diagnostics(*arrays, n_words, holds=model.holds_word_, progress=model.progress)

    def transform(self, texts: Corpus | Iterable[str]) -> np.ndarray:
        """The topic proportions (for LSA, the rows of UΣ) of new texts, one row a text.

        Unknown words are ignored; `vectorizer.unseen_share(texts)` says how many there were.
        """
        return self.model.transform(prepare(self.vectorizer.transform(texts), self.idf, self.model))

    def save(self, path: FilePath, *, texts: bool = False) -> None:
        """Write one file for `load`. The documents' text goes in only if `texts` is True.

        The file always holds each document's id, metadata and word counts.
        """
        if not isinstance(texts, bool):
            raise ValueError(f"texts must be True or False, not {texts!r:.60}.")
        if texts and self.texts is None:
            raise ValueError("There are no texts to save: this model was loaded without them.")
        parts = {field.name: getattr(self, field.name) for field in fields(self)}
        saving.write(path, parts | {"texts": self.texts if texts else None})

    def report(
        self,
        path: FilePath | None = None,
        *,
        by: str | int | Iterable[str | int] | None = None,
        excerpts: bool = True,
        title: str | None = None,
    ) -> "Report | None":
        """Write one HTML page that works offline or, with no path, return it for a notebook.

        `by` names the metadata columns to chart: [] for none, and None for a sensible choice.
        The page quotes a short passage of a few documents for each topic, unless `excerpts=False`.
        """
        from topicbook.topics.report.report import make_report  # Jinja2 is needed only here

        self._need_documents()
        report = make_report(self, by, excerpts, title)
        if path is None:
            return report
        report.save(path)
        return None

    @cached_property
    def baseline(self) -> Baseline:
        """The same queries on the tf-idf weights themselves, to see what the model adds."""
        self._need_documents()
        return Baseline(self.vectorizer, self.ids, self.counts, self.idf)

    @cached_property
    def space(self) -> VectorSpace | TopicSpace:
        self._need_documents()
        if isinstance(self.model, LSA):
            return ConceptSpace(self.counts, self.idf, self.model)
        return TopicSpace(self.counts, self.model.doc_topic_, self.model.topic_word_)

    @property
    def _coordinates(self) -> np.ndarray:
        self._need_documents()
        return self.model.doc_concept_ if isinstance(self.model, LSA) else self.model.doc_topic_

    def _by_relevance(self, weight: float) -> np.ndarray:
        check_between("relevance", weight, 0, 1)
        if weight == 1:
            return self._loadings()
        if isinstance(self.model, LSA):
            raise ValueError("Relevance needs probabilities, and LSA has none. Use relevance=1.")
        return np.exp(relevance(self._loadings(), self._p_w, weight))

    @property
    def _p_w(self) -> np.ndarray:
        """Each word's probability in the whole corpus, by the model."""
        tokens = self.model.topic_word_counts_.sum(axis=1)
        return tokens @ self.model.topic_word_ / tokens.sum()

    def _loadings(self) -> np.ndarray:
        """φ or Vᵀ, with 0 wherever the topic does not hold the word."""
        if isinstance(self.model, LSA):
            return self.model.components_ * (np.abs(self.model.components_) > NEGLIGIBLE)
        return self.model.topic_word_ * self.model.holds_word_


def prepare(X: sparse.csr_array, idf: np.ndarray, model: TopicModel | LSA) -> sparse.csr_array:
    """What a model reads: weights for LSA, and the counts themselves for a model of tokens."""
    return weigh(X, idf) if isinstance(model, LSA) else X


def load(path: FilePath) -> Topics:
    """What `Topics.save` wrote. No code in the file is run. A bad file is a ValueError."""
    return Topics(**saving.read(path))
