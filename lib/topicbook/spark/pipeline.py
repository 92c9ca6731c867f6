"""From raw text on Spark to `SparkTopics`: by fitting a model, or by loading a saved one."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from pyspark.sql import DataFrame
from scipy import sparse
from sklearn.base import clone

from topicbook.files import FilePath
from topicbook.models.lda.variational_lda import VariationalLDA
from topicbook.spark import fitting, queries, reading
from topicbook.spark.shards import Shard, Shards
from topicbook.spark.topics import SparkTopics
from topicbook.spark.transforming import apply, portable
from topicbook.text.vectorizer import Vectorizer
from topicbook.text.weights import idf_from
from topicbook.topics import topics as local


def fit_topics(
    frame: DataFrame, model: fitting.Model | None = None, vectorizer: Vectorizer | None = None
) -> SparkTopics:
    """`tb.fit_topics` for a frame of `id` and `text`. The default model is `VariationalLDA()`."""
    model = VariationalLDA() if model is None else model
    check = fitting.check_model(model)
    if not isinstance(vectorizer, Vectorizer | None):
        raise ValueError(f"vectorizer must be a topicbook Vectorizer, not {vectorizer!r}.")
    model = clone(model)
    counter = fitting.fit(Vectorizer() if vectorizer is None else clone(vectorizer), frame)
    counts = count(frame, counter)
    try:
        idf = idf_from(counts.shape[0], counts.total(queries.documents_using))
        prepared = counts.rdd.map(partial(prepare, idf=idf, model=model, check=check))
        with reading.survey(Shards(prepared)) as shards:
            fitting.fit_shards(model, shards)
        return SparkTopics(without_documents(counter, model, idf), counts, frame.sparkSession)
    except BaseException:
        counts.close()
        raise


def load(path: FilePath, frame: DataFrame) -> SparkTopics:
    """Any saved topics, ready for questions about the documents in a frame of `id` and `text`."""
    saved = local.load(path)
    topics = without_documents(saved.vectorizer, portable(saved.model), saved.idf)
    counts = count(frame, saved.vectorizer)
    if counts.n_entries == 0:
        counts.close()
        raise ValueError(
            "No text in the frame has a word of the saved vocabulary. Check that the column "
            '"text" holds the documents, in the language that the model was fitted to.'
        )
    return SparkTopics(topics, counts, frame.sparkSession)


def count(frame: DataFrame, vectorizer: Vectorizer) -> Shards:
    return reading.read(frame, "text", partial(apply, portable(vectorizer)))


def prepare(shard: Shard, idf: np.ndarray, model: Any, check: Any) -> Shard:
    return Shard(shard.ids, check(local.prepare(shard.X, idf, model)))


def without_documents(vectorizer: Vectorizer, model: Any, idf: np.ndarray) -> local.Topics:
    no_counts = sparse.csr_array((0, len(idf)), dtype=np.int64)
    return local.Topics(vectorizer, model, [], no_counts, idf, pd.DataFrame(), None)
