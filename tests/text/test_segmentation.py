"""Chapter 1's algorithms, and the fast segmenter, against brute force and against jieba."""

import itertools
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from topicbook.datasets.corpora import load_gold_segmentation
from topicbook.text import best_path, hmm, scoring
from topicbook.text.dictionary import private_jieba
from topicbook.text.segmenter import Segmenter


@pytest.fixture(scope="module")
def runs():
    return ["".join(run) for run in scoring.chinese_runs(load_gold_segmentation()[5::60])]


@pytest.mark.equation("1.1", "1.2")
@given(
    st.text("abc", min_size=1, max_size=7),
    st.dictionaries(st.text("abc", min_size=2, max_size=3), st.integers(1, 50)),
)
def test_the_best_cut_is_the_most_probable_of_all(text, longer):
    counts = {"a": 9, "b": 4, "c": 1} | longer
    total = sum(counts.values())
    dictionary = best_path.Dictionary({word[:2]: 0 for word in longer} | counts, total)

    def probability(cut):
        return math.prod(counts.get(word, 0) / total for word in cut)

    cuts = list(best_path.all_cuts(text))
    assert len(set(map(tuple, cuts))) == 2 ** (len(text) - 1)
    best = max(map(probability, cuts))
    f, _ = best_path.best_scores(text, best_path.word_graph(text, dictionary), dictionary)
    assert math.isclose(math.exp(f[0]), best)
    assert math.isclose(probability(best_path.best_cut(text, dictionary)), best)


@pytest.mark.equation("1.3", "1.4")
@given(st.text("林晓是我用微信的大", min_size=1, max_size=5))
def test_viterbi_finds_the_most_probable_tags(text):
    model = hmm.jieba_hmm()
    every = [t for t in itertools.product(hmm.TAGS, repeat=len(text)) if t[-1] in "ES"]
    best = max(model.log_joint(text, tags) for tags in every)
    tags = hmm.viterbi(text, model)
    assert math.isclose(model.log_joint(text, tags), best)
    assert math.isclose(hmm.trellis(text, model)[0][-1][tags[-1]], best)


def test_our_algorithm_equals_jiebas(runs):
    dictionary, model, jieba = best_path.jieba_dictionary(), hmm.jieba_hmm(), private_jieba()
    for run in [*runs, "龘靐齉", "我龘的"]:
        assert best_path.best_cut(run, dictionary) == jieba.lcut(run, HMM=False)
        assert hmm.segment(run, dictionary, model) == jieba.lcut(run)


def test_the_fast_segmenter_equals_jieba(runs):
    segmenter = Segmenter()
    assert len(runs) > 2000
    assert [segmenter.cut(run) for run in runs] == [private_jieba().lcut(run) for run in runs]


@pytest.mark.equation("1.5")
def test_scores_of_cuts_worked_by_hand():
    assert scoring.score_cuts([["ab", "a", "b"]], [["a", "b", "ab"]]) == (0, 0, 0)
    P, R, F1 = scoring.score_cuts([["a", "bc"], ["d"]], [["a", "b", "c"], ["d"]])
    assert (P, R) == (2 / 3, 2 / 4)
    assert math.isclose(F1, 2 / (1 / P + 1 / R))


def test_runs_stop_at_anything_that_is_not_chinese():
    paragraphs = [["猫", "狗", "，", "１月", "手机"], ["银行"]]
    assert scoring.chinese_runs(paragraphs) == [["猫", "狗"], ["手机"], ["银行"]]


@given(
    st.sampled_from(["river", "a", "3", "www", "awww", "u.s", "c++", ""]),
    st.text(",.;:?!", max_size=3),
)
def test_the_shortcut_for_a_word_and_its_punctuation_agrees_with_the_patterns(word, marks):
    assert Segmenter().cut(word + marks) == Segmenter().cut(f"({word}{marks}")


def test_a_user_word_keeps_its_punctuation():
    assert Segmenter(["yahoo!"]).cut("yahoo!") == ["yahoo!"]
