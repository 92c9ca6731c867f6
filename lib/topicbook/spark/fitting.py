"""`fit`: check a model and a frame, and run the model's own loop on the shards."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import numpy as np
from pyspark.sql import DataFrame
from scipy import sparse

from topicbook.models import checks
from topicbook.models.estimator import keep
from topicbook.models.lda.variational_lda import VariationalLDA
from topicbook.models.lsa import lanczos
from topicbook.models.lsa.lsa import LSA
from topicbook.models.plsa.estimator import PLSA
from topicbook.spark import lda, lsa, plsa, reading
from topicbook.spark.counting import fit_vectorizer
from topicbook.spark.shards import Shards
from topicbook.text.vectorizer import Vectorizer

Model = LSA | PLSA | VariationalLDA
Fitted = TypeVar("Fitted", bound=Model | Vectorizer)


def fit(model: Fitted, frame: DataFrame) -> Fitted:
    """Fit an LSA, PLSA or VariationalLDA to a frame of `id` and `features`, and return it.

    The result is that of `model.fit(X)`, where X has the rows in the order of their ids, except
    that nothing is kept for each document. A Vectorizer is fitted to `id` and `text` likewise.
    """
    if isinstance(model, Vectorizer):
        fit_vectorizer(model, frame)
    else:
        check = check_model(model)
        with reading.read(frame, "features", reading.stack_vectors, check) as shards:
            fit_shards(model, shards)
    return model


def check_model(model: Any) -> Callable:
    """Refuse a model or an option, before any job starts. Returns the check for its matrix."""
    if not isinstance(model, Model):
        name = f"the class {model.__name__}" if isinstance(model, type) else type(model).__name__
        raise ValueError(
            f"Spark can fit LSA(...), PLSA(...) and VariationalLDA(...), but not {name}. Use "
            "VariationalLDA, or fit a sample locally and apply the model with tb.spark.transform."
        )
    if isinstance(model, VariationalLDA):
        priors = model._check_options(model.method == "online")
        model._doc_iter(priors)  # checks max_doc_iter
    else:
        model._check_options()
    if isinstance(model, LSA):
        return checks.check_matrix
    checks.check_dtype(model.dtype, sparse.csr_array((1, 1)))
    return partial(typed_counts, dtype=model.dtype)


def typed_counts(X: sparse.csr_array, dtype: str) -> sparse.csr_array:
    return checks.as_dtype(checks.check_counts(X, whole=False), dtype)


def fit_shards(model: Any, shards: Shards) -> None:
    """Fit a checked model to checked shards. Ctrl-C leaves it as it was."""
    V, K = shards.shape[1], model.n_topics
    if shards.n_entries == 0:
        raise ValueError("Every document is empty: the frame holds no counts.")
    n_bytes = 16 * lanczos.capacity(K) * V if isinstance(model, LSA) else 160 * K * V
    job = f"The driver's part in fitting {K:,} topics to {V:,} words"
    checks.check_memory(n_bytes, job, "Use fewer topics or words.")
    if isinstance(model, LSA):
        model._check_job(shards.shape, shards.n_entries)
        results = model._learn(lsa.OnSpark(shards))
    elif isinstance(model, PLSA):
        _, results = model._learn(plsa.OnSpark(shards, K, np.dtype(model.dtype)))
    else:
        priors = model._check_options(model.method == "online")
        _, results = model._learn(lda.OnSpark(shards), priors)
    vars(model).pop("feature_names_in_", None)
    keep(model, results | {"n_features_in_": V})
