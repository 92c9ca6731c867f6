"""`fit_topics`: from texts to `Topics` in one call."""

from collections.abc import Iterable

import pandas as pd
from sklearn.base import clone

from topicbook.models.estimator import TopicModel
from topicbook.models.lda.gibbs_lda import GibbsLDA
from topicbook.models.lsa.lsa import LSA
from topicbook.text import weights
from topicbook.text.corpus import Corpus
from topicbook.text.inputs import check_texts
from topicbook.text.vectorizer import Vectorizer
from topicbook.topics.topics import Topics, prepare


def fit_topics(
    corpus: Corpus | Iterable[str],
    model: TopicModel | LSA | None = None,
    vectorizer: Vectorizer | None = None,
) -> Topics:
    """Count the words of a corpus or a list of texts, and fit a topic model to the counts.

    LSA is given tf-idf weights: (1 + log count) × idf, with each document scaled to length 1.
    The model (by default `GibbsLDA()`) and the vectoriser are copied: yours stay as they are.
    Documents are known by a corpus's ids, a Series' index, or else their positions.
    """
    if not isinstance(model, TopicModel | LSA | None):
        raise ValueError(f"model must be a topic model, such as GibbsLDA(20), not {model!r}.")
    if not isinstance(vectorizer, Vectorizer | None):
        raise ValueError(f"vectorizer must be a topicbook Vectorizer, not {vectorizer!r}.")
    fitted = GibbsLDA() if model is None else clone(model)
    counter = Vectorizer(progress=fitted.progress) if vectorizer is None else clone(vectorizer)
    documents = check_texts(corpus)
    X = counter.fit_transform(documents)
    idf = weights.idf(X)
    ids: Iterable = range(X.shape[0])
    if isinstance(corpus, Corpus | pd.Series):
        ids = corpus.ids if isinstance(corpus, Corpus) else corpus.index
    metadata = (
        corpus.metadata if isinstance(corpus, Corpus) else pd.DataFrame(index=range(len(documents)))
    )
    texts = [text if isinstance(text, str) else " ".join(text) for text in documents]
    fitted.fit(prepare(X, idf, fitted))
    return Topics(counter, fitted, list(ids), X, idf, metadata.reset_index(drop=True), texts)
