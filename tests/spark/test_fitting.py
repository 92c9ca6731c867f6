"""A fit on Spark is the local fit."""

import pickle

import numpy as np
import pytest
from scipy import sparse
from sklearn.base import clone

import topicbook as tb
from topicbook.models import shuffling
from topicbook.models.lda import batch
from topicbook.models.lda.online import Summary

pytestmark = pytest.mark.spark
PER_DOCUMENT = {"doc_topic_", "doc_concept_", "gamma_", "empty_documents_"}


def assert_same(model, X, frame, rtol=1e-7):
    """Every fitted attribute of the local model, but for those with a row for each document."""
    local, spread = clone(model).fit(X), tb.spark.fit(clone(model), frame)
    assert vars(spread).keys() == vars(local).keys() - PER_DOCUMENT
    for name, value in vars(spread).items():
        expected = getattr(local, name)
        if isinstance(value, np.ndarray):
            np.testing.assert_allclose(value, expected, rtol, rtol / 100, err_msg=name)
        elif value is None or isinstance(value, str | bool):
            assert value == expected, name
        else:
            assert value == pytest.approx(expected, rel=rtol), name
    return spread


@pytest.mark.equation("20.1", "20.2", "20.3", "20.4", "20.5", "20.6", "20.7", "20.8")
@pytest.mark.parametrize("partitions", [1, 2, 7])
@pytest.mark.parametrize(
    "model",
    [
        tb.LSA(4),
        tb.PLSA(4, max_iter=2, random_state=3),
        tb.VariationalLDA(4, max_iter=2, random_state=3),
        tb.VariationalLDA(4, method="online", batch_size=25, max_iter=1, random_state=3),
    ],
    ids=["lsa", "plsa", "batch", "online"],
)
def test_partitions_do_not_matter(model, partitions, X, scatter):
    assert_same(model, X, scatter(X, partitions))


Y = sparse.csr_array(np.repeat([[9.0, 9, 0, 0], [0, 0, 9, 9]], 5, axis=0))


@pytest.mark.parametrize(
    "model",
    [tb.LSA(2), tb.PLSA(2), tb.VariationalLDA(2), tb.VariationalLDA(2, method="online")],
    ids=["lsa", "plsa", "batch", "online"],
)
def test_the_default_options_stop_at_the_same_place(model, scatter):
    assert_same(model, Y, scatter(Y))


@pytest.mark.parametrize(
    ("model", "rtol"),
    [
        (tb.PLSA(3, n_init=3, temperature=1.3, max_iter=1), 1e-7),
        (tb.PLSA(3, smoothing=0, max_iter=12, tol=0), 1e-7),  # passes a checkpoint
        (tb.PLSA(3, dtype="float32", max_iter=2), 1e-3),
        (tb.VariationalLDA(3, dtype="float32", max_iter=2), 1e-3),
        (tb.VariationalLDA(3, learn_priors=True, max_iter=2, evaluate_every=2), 1e-6),
        (tb.VariationalLDA(3, method="online", learn_priors=True, batch_size=30, max_iter=2), 1e-6),
        (tb.VariationalLDA(70, alpha=np.linspace(0.1, 1, 70), eta=0.3, max_iter=1), 1e-7),
    ],
    ids=["restarts", "checkpoint", "plsa32", "lda32", "priors", "online priors", "K above D"],
)
def test_other_options(model, rtol, X, scatter):
    assert_same(model, X, scatter(X), rtol)


def test_a_pass_is_redone_from_the_gamma_that_the_shards_kept(scatter, monkeypatch):
    one_pass, warm = batch.one_pass, []
    spy = lambda X, gamma, *rest: warm.append(np.any(gamma != 1)) or one_pass(X, gamma, *rest)  # noqa: E731
    monkeypatch.setattr(batch, "one_pass", spy)
    assert_same(tb.VariationalLDA(3, alpha=0.1, eta=0.1, max_iter=12, tol=0), Y, scatter(Y))
    assert sum(warm) >= 2


def test_a_corpus_too_long_to_shuffle(X, scatter, monkeypatch):
    monkeypatch.setattr(shuffling, "DECK", 16)
    assert_same(tb.VariationalLDA(3, method="online", batch_size=30, max_iter=1), X, scatter(X))


def test_fractional_counts_have_the_same_token_weight(X, scatter):
    X = X * np.random.default_rng(0).uniform(0.01, 0.4, X.shape)
    model = assert_same(tb.PLSA(2, max_iter=1), X, scatter(X))
    assert model.token_weight_ == np.median(X.data[X.data > 0]) < 1


def test_a_partition_may_be_several_shards(X, scatter):
    from topicbook.spark import fitting, reading, shards

    frame = reading.select(scatter(X, 1), "features").sort("id")
    rows, steps = frame.collect(), [reading.stack_vectors, tb.models.checks.check_matrix]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(reading, "CHUNK", 7)
        patch.setattr(reading, "SHARD_SIZE", 500)
        packed = list(reading.pack(rows, steps))
        assert "Several documents" in str(list(reading.pack(rows[:7] + rows[6:], steps))[-1])
    assert len(packed) > 3
    model = tb.PLSA(3, max_iter=1)
    rdd = frame.sparkSession.sparkContext.parallelize([packed[:2], [], packed[2:]], 3).flatMap(list)
    with reading.survey(shards.Shards(rdd)) as spread:
        fitting.fit_shards(model, spread)
    np.testing.assert_allclose(model.topic_word_, clone(model).fit(X).topic_word_, rtol=1e-9)


@pytest.mark.equation("20.5")
def test_a_tree_of_several_levels(spark):
    from topicbook.spark.shards import tree_sum

    parts = spark.sparkContext.parallelize([(d, np.array([1, d * d])) for d in range(8)], 10)
    total, (count, squares) = tree_sum(parts)
    assert (total, count, squares) == (28, 8, 140)


@pytest.mark.equation("20.5")
def test_the_driver_receives_only_a_few_of_the_parts(spark):
    from pyspark import TaskContext

    from topicbook.spark.shards import FAN_IN, tree_sum

    def add(a, b):
        """The total, and how many of its additions were made on the driver."""
        return a[0] + b[0], a[1] + b[1] + (TaskContext.get() is None)

    total, on_driver = tree_sum(spark.sparkContext.parallelize([(1, 0)] * 12, 12), add)
    assert total == 12 and 0 < on_driver < FAN_IN


@pytest.mark.equation("20.6", "20.7")
def test_summaries_of_different_words_are_lined_up():
    from topicbook.spark.lda import merge

    a = Summary(2, np.array([1, 7]), np.array([[1.0, 2], [3, 4]]), -5.0, np.array([-1.0, -2]))
    b = Summary(3, np.array([4, 7]), np.array([[10.0, 20], [30, 40]]), -6.0, np.array([-3.0, -5]))
    expected = 5, [1, 4, 7], [[1, 10, 22], [3, 30, 44]], -11, [-4, -7]
    for both in (merge(a, b), merge(b, a)):
        np.testing.assert_equal(tuple(both), expected)


def test_lost_values_are_recomputed_and_old_broadcasts_are_freed(spark, monkeypatch):
    from topicbook.spark import shards

    monkeypatch.setattr(shards, "LONGEST_LINEAGE", 3)
    with shards.Shards(spark.sparkContext.parallelize([1, 2], 2)) as spread:
        kept = spread.keep(lambda shard: shard)
        for step in range(2, 9):
            kept = spread.keep(lambda shard, old, n: old + shard * n, step, beside=kept)
            kept.total(int)
        assert spread.total(int) == 3  # any new job frees what nothing needs
        assert len(spread.held) == 6  # the values of steps 6 and 8, and the last four broadcasts
        kept.rdd.unpersist(blocking=True)
        assert kept.total(int) == 3 * sum(range(1, 9))


@pytest.mark.equation("20.9")
@pytest.mark.parametrize(
    ("D", "V", "sigma"), [(150, 700, [9, 5, 3, 1]), (3000, 40, [1, 0.5, 1e-4, 5e-5])]
)
def test_lanczos_on_shards_finds_the_planted_svd(D, V, sigma, spark):
    rng = np.random.default_rng(0)
    U, W = (np.linalg.qr(rng.standard_normal((n, 4))).Q for n in (D, V))
    model = tb.spark.fit(tb.LSA(3, max_iter=4, tol=0), tb.spark.to_frame(spark, U * sigma @ W.T))
    np.testing.assert_allclose(model.singular_values_, sigma[:3], rtol=1e-9)
    np.testing.assert_allclose(abs(model.components_ @ W), np.eye(3, 4), atol=1e-6)


def test_the_result_is_an_ordinary_model_without_documents(X, scatter):
    model = tb.VariationalLDA(3, max_iter=1).fit(X[2:9])
    assert tb.spark.fit(model, scatter(X)) is model
    local, model = clone(model).fit(X), pickle.loads(pickle.dumps(model))
    assert model.score(X) == pytest.approx(local.score(X))
    for name in ("doc_topic_", "gamma_", "empty_documents_"):
        assert not hasattr(model, name)
        with pytest.raises(ValueError, match=f"no {name}.*Spark.*transform"):
            getattr(model, name)


@pytest.mark.parametrize("model", [tb.LSA(3), tb.PLSA(3), tb.GibbsLDA(3, max_iter=5)], ids=str)
def test_transform_is_the_local_transform_beside_the_ids(model, X, scatter):
    ids = list(range(-30, 90, 2))
    rows = sorted(tb.spark.transform(model.fit(X), scatter(X, 2, ids)).collect())
    assert [row.id for row in rows] == ids
    np.testing.assert_allclose([row.topics for row in rows], model.transform(X), atol=1e-12)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (tb.GibbsLDA(2), "not GibbsLDA.*Use VariationalLDA"),
        (tb.CollapsedVariationalLDA(2), "not CollapsedVariationalLDA"),
        (tb.PLSA, "the class PLSA"),
        (tb.PLSA(0), "n_topics"),
        (tb.PLSA(2, dtype="int"), "dtype"),
        (tb.VariationalLDA(2, method="fast"), "method"),
        (tb.LSA(2), "Expected a Spark DataFrame"),
    ],
)
def test_a_bad_model_is_refused_before_any_job(model, message):
    with pytest.raises(ValueError, match=message):
        tb.spark.fit(model, Y)


def test_bad_frames_are_refused(spark, scatter):
    good = scatter(np.eye(3), 1, [5, 6, 7])
    for frame, message in [
        (good.drop("id"), 'column "id" of integers'),
        (good.selectExpr("string(id) as id", "features"), 'column "id" of integers'),
        (good.selectExpr("id", "array(1.0) as features"), 'column "features" of vectors'),
        (good.limit(0), "no rows"),
        (good.selectExpr("nullif(id, 6) as id", "features"), "ids are null"),
        (good.selectExpr("id", "if(id = 6, null, features) as features"), "features are null"),
        (good.union(good.where("id = 6")), "Several documents have the id 6"),
        (good.union(scatter(np.eye(4), 1, [1, 2, 3, 4])), "one size, but have 3 and 4"),
        (scatter([[1, 0], [1, -2]], 1, [5, 9]), "negative, but entry 1 of id 9 is -2"),
        (scatter([[1, 0], [np.nan, 1]], 1, [5, 9]), "NaN.*entry 0 of id 9"),
        (scatter(np.zeros((3, 2)), 1), "Every document is empty"),
    ]:
        with pytest.raises(ValueError, match=message):
            tb.spark.fit(tb.PLSA(2), frame)
    with pytest.raises(ValueError, match="has rank 2"):
        tb.spark.fit(tb.LSA(3), scatter(Y, 1))
    with pytest.raises(ValueError, match="3 features.*expecting 4"):
        tb.spark.transform(tb.LSA(2).fit(Y), good)
