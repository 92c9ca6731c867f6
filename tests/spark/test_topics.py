"""From raw text on Spark to saved and searchable topics, which answer as the local ones do."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.feature_extraction.text import TfidfTransformer

import topicbook as tb
from topicbook.models.spaces import FLOOR

pytestmark = pytest.mark.spark
TEXTS = [
    "The river's bank floods; river water rises, see https://example.org",
    "Money in the bank: a loan, 5 loans, machine learning",
    "我們在臺灣學習，銀行",
    "我们在台湾学习，学习手机",
    None,
    "ＣＰＵ和手机，银行 money machine learning",
    "water and river fish",
    "",
    "loan money cpu once",
    "fish water 手机 台湾",
    "water and river fish",
]
IDS = [3 * d - 9 for d in range(len(TEXTS))]
RULES = tb.Vectorizer(max_fraction=0.35, user_words=["machine learning"], stop_words=["loans"])


@pytest.fixture
def frame(spark):
    rows = list(zip(IDS, TEXTS))[::-1]
    return spark.createDataFrame(spark.sparkContext.parallelize(rows, 2), "id int, text string")


def test_the_vectorizer_follows_the_same_rules(frame):
    local, spread = clone(RULES), tb.spark.fit(clone(RULES), frame.repartition(3))
    X = local.fit_transform(TEXTS)
    assert list(spread.vocabulary_.items()) == list(local.vocabulary_.items())
    assert {"学习", "machine learning"} <= spread.vocabulary_.keys()
    assert spread.columns_ == local.columns_
    pd.testing.assert_frame_equal(spread.account_, local.account_)
    rows = sorted(tb.spark.transform(spread, frame).collect())
    assert np.array_equal([row.features.toArray() for row in rows], X.toarray())


def test_words_that_are_cut_already(spark):
    rows = [(0, ["New York", None, "fish"]), (1, ["new york"]), (2, None), (3, [])]
    frame = spark.createDataFrame(rows, "id long, text array<string>").coalesce(1)
    assert tb.spark.fit(tb.Vectorizer(), frame).vocabulary_ == {"new york": 0}
    with pytest.raises(ValueError, match="No word is left.*too common"):
        tb.spark.fit(tb.Vectorizer(min_documents=1, max_fraction=0.3, stop_words=["fish"]), frame)
    with pytest.raises(ValueError, match="The texts have no words"):
        tb.spark.fit(tb.Vectorizer(), frame.selectExpr("id", "'' as text"))


@pytest.mark.equation("20.10")
@pytest.mark.parametrize("model", [tb.LSA(3), tb.VariationalLDA(3, max_iter=2)], ids=["lsa", "lda"])
def test_every_query_has_the_local_answer(model, frame, tmp_path):
    spread = tb.spark.fit_topics(frame, model, RULES)
    local = tb.fit_topics(pd.Series(TEXTS, IDS), model, RULES)
    if not isinstance(model, tb.LSA):  # on Spark, θ comes from `transform`
        local.model.doc_topic_ = local.transform(TEXTS)
    assert repr(spread).endswith(f"of 11 documents on Spark, {len(local.idf)} words>")
    np.testing.assert_allclose(spread.idf, local.idf)
    pd.testing.assert_frame_equal(spread.top_words(3), local.top_words(3))
    pd.testing.assert_frame_equal(spread.concepts_for(-9), local.concepts_for(-9))
    for name, *arguments in [
        ("search", "fish 手机", 4),
        ("documents_for", "銀行", 20),
        ("similar_documents", -9, 3),
        ("similar_words", "money", 4),
        ("words_for", 6, 4),
        ("tags_for", 6),
    ]:
        answers = (getattr(topics, name)(*arguments) for topics in (spread, local))
        pd.testing.assert_series_equal(*answers, atol=1e-8)
    assert spread.score("fish", 9) == pytest.approx(local.score("fish", 9))
    rows = sorted(spread.document_topics().collect())
    np.testing.assert_allclose([row.topics for row in rows], local.document_topics(), atol=1e-8)
    with pytest.warns(UserWarning, match="Nothing can be ranked"):
        assert spread.similar_documents(3).empty
    for ask, message in [
        (lambda: spread.words_for(1), "No document has the id 1"),
        (lambda: spread.search("fish", None), "would not fit on the driver"),
        (spread.report, "hold no documents"),
    ]:
        with pytest.raises(ValueError, match=message):
            ask()

    spread.save(tmp_path / "model")
    spread.unpersist()
    alone = tb.load(tmp_path / "model")
    assert "0 documents" in repr(alone)
    pd.testing.assert_frame_equal(alone.top_words(3), local.top_words(3))
    np.testing.assert_allclose(alone.transform(TEXTS), local.transform(TEXTS), atol=1e-8)
    for ask in (alone.document_topics, alone.diagnostics, lambda: alone.search("fish")):
        with pytest.raises(ValueError, match="tb.spark.load"):
            ask()
    again = tb.spark.load(tmp_path / "model", frame)
    pd.testing.assert_series_equal(again.search("fish"), local.search("fish"), atol=1e-8)
    again.unpersist()


@pytest.mark.equation("1.7")
def test_the_idf_is_that_of_the_whole_corpus(frame):
    spread = tb.spark.fit_topics(frame, tb.LSA(2), tb.Vectorizer(min_documents=1))
    spread.unpersist()
    X = spread.vectorizer.transform(TEXTS)
    assert X.shape[0] != X.shape[1]
    np.testing.assert_allclose(spread.idf, TfidfTransformer().fit(X).idf_)


def test_other_texts_are_searched_with_the_saved_words_and_one_floor(spark, tmp_path):
    model = tb.PLSA(2, smoothing=0, doc_smoothing=0)
    saved = tb.fit_topics(["river fish water", "money loan rate"] * 3, model)
    saved.save(tmp_path / "model")
    texts = ["money loan zebra", "loan zebra", "fish fish river", "money rate"]
    rows = spark.sparkContext.parallelize(list(enumerate(texts)), 2)
    spread = tb.spark.load(tmp_path / "model", spark.createDataFrame(rows, "id long, text string"))
    found = spread.search("fish").sort_index()
    spread.unpersist()
    assert spread.vectorizer.vocabulary_ == saved.vectorizer.vocabulary_
    floor = FLOOR * 2 / 8  # "fish" is two of the eight known tokens, and one shard has neither
    np.testing.assert_allclose(found, [floor, floor, 1 / 3, floor], rtol=1e-3)


def test_loading_onto_texts_without_a_known_word_is_refused(spark, tmp_path):
    tb.fit_topics(TEXTS, tb.PLSA(2, max_iter=2), RULES).save(tmp_path / "model")
    frame = spark.createDataFrame([(1, None), (2, "zebra")], "id long, text string")
    with pytest.raises(ValueError, match="No text in the frame has a word of the saved vocabulary"):
        tb.spark.load(tmp_path / "model", frame)
