import _thread
import threading
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse
from scipy.special import digamma
from sklearn.base import clone
from sklearn.utils.estimator_checks import check_estimator

import topicbook as tb
from topicbook.evaluation.matching import match_topics
from topicbook.models import kernel
from topicbook.models.lda import batch, variational
from topicbook.models.lda.exp_digamma import row_weights

Y = np.repeat([[9, 9, 0, 0], [0, 0, 9, 9]], 5, axis=0)
PLANTED = tb.datasets.make_planted(n_documents=300, n_words=60, n_topics=3, length=60)
X = PLANTED.X
both_methods = pytest.mark.parametrize("method", ["batch", "online"])


def never_falls(history):
    return np.all(np.diff(history) >= -1e-9 * (1 + np.abs(history).max()))


def test_weights_are_exp_digamma_up_to_their_shift():
    a = np.exp(np.random.default_rng(0).uniform(-5, 30, (500, 7)))
    offset = np.linspace(-3, 3, 7)
    weights, shifts = row_weights(a, offset)
    assert np.abs(np.log(weights) + shifts[:, None] - (digamma(a) - offset)).max() < 1e-10


def test_weights_keep_their_ratios_where_exp_digamma_underflows():
    a = np.array([[1e-3, 1.001e-3]])
    assert np.all(np.exp(digamma(a)) == 0)
    weights, _ = row_weights(a, np.zeros(2))
    assert np.allclose(np.diff(np.log(weights)), np.diff(digamma(a)))


@both_methods
def test_passes_scikit_learns_checks(method):
    model = tb.VariationalLDA(3, method=method, max_iter=5, corpus_size=1000)
    check_estimator(model, on_skip=None)


@both_methods
def test_planted_topics_are_recovered(method):
    model = tb.VariationalLDA(3, method=method).fit(X)
    found = model.topic_word_[match_topics(model.topic_word_, PLANTED.phi)]
    assert np.abs(found - PLANTED.phi).sum(axis=1).max() / 2 < 0.06


def test_history_ends_with_the_whole_bound_of_the_fit():
    model = tb.VariationalLDA(3, alpha=[0.2, 0.5, 1], tol=0, max_iter=150, max_doc_iter=200)
    model.set_params(doc_tol=1e-8).fit(X[:20])
    r = variational.update_r(model.gamma_, model.lam_)
    plain = variational.elbo(
        X[:20].toarray(), r, model.gamma_, model.lam_, model.alpha_, model.eta_
    )
    assert model.history_[-1] == pytest.approx(plain, rel=1e-7)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    arrays(np.int64, st.tuples(st.integers(1, 6), st.integers(1, 6)), elements=st.integers(0, 9)),
    st.integers(1, 6),
    st.sampled_from([1e-6, 1e-3, 0.1, 2.5]),
    st.sampled_from([1, 0.3, 1e-4]),
    st.booleans(),
)
def test_the_batch_bound_never_falls(counts, K, prior, scale, learn):
    counts[0, 0] += 1
    model = tb.VariationalLDA(K, alpha=prior, eta=prior, learn_priors=learn, max_iter=12, tol=0)
    model.fit(counts * scale)
    assert never_falls(model.history_)
    for table in (model.topic_word_, model.doc_topic_, model.transform(counts)):
        assert np.allclose(table.sum(axis=1), 1)


def test_a_pass_is_redone_when_a_restart_would_lower_the_bound(monkeypatch):
    one_pass, restarts = batch.one_pass, []

    def spy(X, gamma, *rest):
        restarts.append(np.all(gamma == 1))
        return one_pass(X, gamma, *rest)

    monkeypatch.setattr(batch, "one_pass", spy)
    model = tb.VariationalLDA(3, alpha=0.1, eta=0.1, max_iter=60, tol=0).fit(Y)
    assert sum(restarts) == 60 and not all(restarts)
    assert never_falls(model.history_)

    monkeypatch.setattr(batch, "one_pass", lambda X, gamma, *rest: one_pass(X, gamma**0, *rest))
    assert not never_falls(model.fit(Y).history_)  # with restarts alone


@both_methods
@pytest.mark.parametrize(("K", "prior"), [(3, None), (300, 1e-3), (3, 2.5)])
def test_extreme_settings_give_finite_answers(method, K, prior):
    model = tb.VariationalLDA(K, method=method, alpha=prior, eta=prior).fit(Y)
    assert np.isfinite(model.history_).all() and np.isfinite(model.score(Y))
    assert method == "online" or never_falls(model.history_)


def test_unused_topics_are_flagged():
    model = tb.VariationalLDA(10).fit(Y)
    assert np.array_equal(model.unused_topics_, (model.gamma_ - model.alpha_).sum(axis=0) < 1)
    assert model.unused_topics_.any()


@both_methods
def test_watching_the_bound_never_changes_the_fit(method):
    quiet = tb.VariationalLDA(3, method=method, batch_size=50).fit(X)
    watched = clone(quiet).set_params(evaluate_every=1).fit(X)
    assert np.array_equal(quiet.lam_, watched.lam_) and quiet.history_ == watched.history_
    assert quiet.bounds_ == {} and list(watched.bounds_) == list(range(1, quiet.n_iter_ + 1))
    assert watched.bounds_[quiet.n_iter_] == pytest.approx(quiet.bound(X))


@both_methods
def test_threads_change_nothing(method, monkeypatch):
    monkeypatch.setattr(kernel, "WORK_PER_CALL", 10_000)
    one, two = (tb.VariationalLDA(3, method=method, max_iter=5, n_jobs=n).fit(X) for n in (1, 2))
    assert np.array_equal(one.lam_, two.lam_) and one.history_ == two.history_
    assert np.array_equal(one.transform(X), two.transform(X))


def test_a_document_gets_the_same_answer_alone_and_in_a_batch():
    model = tb.VariationalLDA(3).fit(X)
    alone = np.vstack([model.transform(X[[d]]) for d in range(20)])
    assert np.array_equal(alone, model.transform(X.toarray())[:20])
    gamma = model.transform(X[:20], normalize=False)
    assert np.allclose(gamma.sum(axis=1), 60 + model.alpha_.sum())


@both_methods
def test_an_empty_document_keeps_its_row_and_gets_the_prior_mean(method):
    model = tb.VariationalLDA(2, alpha=[1, 3], method=method, batch_size=1)
    model.fit(np.insert(Y, 4, 0, axis=0))
    assert np.flatnonzero(model.empty_documents_).tolist() == [4]
    assert np.allclose(model.doc_topic_[4], [0.25, 0.75])
    assert np.allclose(model.transform(np.zeros((2, 4))), [0.25, 0.75])


def test_counters_and_the_reason_for_stopping():
    model = tb.VariationalLDA(3, method="online", batch_size=128, max_iter=4, tol=0).fit(X)
    assert (model.n_iter_, model.n_steps_, model.converged_) == (4, 12, False)
    model = tb.VariationalLDA(3).fit(X)
    assert model.converged_ and "converged" in model.stop_reason_
    assert model.n_iter_ == model.n_steps_ == len(model.history_) < 100


@pytest.mark.parametrize(
    ("options", "moved"),
    [
        ({}, (False, True)),
        ({"eta": 0.1}, (False, False)),
        ({"method": "online"}, (False, False)),
        ({"learn_priors": False}, (False, False)),
        ({"learn_priors": True, "alpha": 0.1, "eta": 0.1}, (True, True)),
        ({"learn_priors": True, "method": "online"}, (True, True)),
    ],
)
def test_which_priors_are_learned(options, moved):
    model = tb.VariationalLDA(3, max_iter=3, **options).fit(X)
    assert (np.any(model.alpha_ != 0.1), model.eta_ != 0.1) == moved


def test_a_corpus_with_few_tokens_a_word_keeps_the_default_eta():
    assert tb.VariationalLDA(3).fit(X[:2]).eta_ == 0.1


def test_a_stream_recovers_planted_priors():
    alpha = np.array([0.1, 0.3, 0.9])
    planted = tb.datasets.make_planted(4000, 400, 3, alpha=alpha, eta=0.05)
    model = tb.VariationalLDA(3, corpus_size=4000, learn_priors=True, batch_size=100)
    for _ in range(8):
        model.partial_fit(planted.X)
    assert np.allclose(np.sort(model.alpha_), alpha, rtol=0.25)
    assert model.eta_ == pytest.approx(0.05, rel=0.5)


def test_partial_fit_asks_for_the_corpus_size():
    with pytest.raises(ValueError, match="Set corpus_size"):
        tb.VariationalLDA(2).partial_fit(Y)
    with pytest.raises(ValueError, match="corpus_size must be a whole number, 10 or more"):
        tb.VariationalLDA(2, corpus_size=5).partial_fit(Y)


def test_how_a_stream_is_cut_does_not_matter_beyond_its_mini_batches():
    lam = batch.random_lam(3, 60, np.random.default_rng(0))
    whole = tb.VariationalLDA(3, corpus_size=300, batch_size=50, learn_priors=True)
    pieces = clone(whole).partial_fit(X[:100], lam=lam).partial_fit(X[100:])
    whole.partial_fit(X, lam=lam)
    assert np.array_equal(whole.lam_, pieces.lam_) and whole.n_steps_ == pieces.n_steps_ == 6


def test_partial_fit_carries_on_from_fit_and_drops_what_it_outdates():
    model = tb.VariationalLDA(3, corpus_size=300).fit(X)
    before, steps, eta = model.lam_.copy(), model.n_steps_, model.eta_
    model.partial_fit(X)
    assert (model.n_steps_, model.eta_) == (steps + 1, eta)
    assert np.allclose(model.lam_, before, atol=1)
    with pytest.raises(AttributeError):
        _ = model.doc_topic_
    with pytest.raises(ValueError, match="features"):
        model.partial_fit(X[:, 1:])
    with pytest.raises(ValueError, match="shape"):
        model.set_params(n_topics=4).partial_fit(X)


def test_streaming_ten_times_the_documents_leaves_peak_memory_flat():
    piece = X[np.arange(3000) % 300]  # large beside Python's own caches, which fill by some 50 kB

    def peak(n_pieces):
        model = tb.VariationalLDA(3, corpus_size=3000 * n_pieces, n_jobs=1)
        tracemalloc.start()
        for _ in range(n_pieces):
            model.partial_fit(piece)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    peak(1)  # compiles
    assert peak(50) < 1.1 * peak(5)


def test_ctrl_c_leaves_the_estimator_as_it_was():
    model = tb.VariationalLDA(3, max_iter=2, tol=0).fit(X)
    before = model.lam_.copy()
    threading.Timer(0.2, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        model.set_params(max_iter=10**9).fit(X)
    assert np.array_equal(model.lam_, before)


@pytest.mark.parametrize(
    "options",
    [
        {"n_topics": 0},
        {"method": "stochastic"},
        {"alpha": 0},
        {"alpha": [1, 2, 3]},
        {"eta": -1},
        {"learn_priors": "yes"},
        {"max_iter": 0},
        {"tol": -1},
        {"max_doc_iter": 0},
        {"fold_in_iter": 1.5},
        {"doc_tol": np.nan},
        {"batch_size": 0},
        {"learning_offset": -1},
        {"learning_decay": 1.5},
        {"evaluate_every": -1},
        {"random_state": None},
        {"n_jobs": 0},
    ],
)
def test_a_bad_option_is_named(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        tb.VariationalLDA(**{"n_topics": 2, **options}).fit(Y)


@pytest.mark.parametrize(
    ("counts", "cause"),
    [(-Y, "negative"), (Y * np.nan, "NaN"), (0 * Y, "empty"), (1e200 * Y, "limit")],
)
def test_bad_counts_are_refused(counts, cause):
    with pytest.raises(ValueError, match=cause):
        tb.VariationalLDA(2).fit(counts)


@pytest.mark.parametrize("lam", [np.ones((2, 3)), np.zeros((2, 4)), np.full((2, 4), np.nan)])
def test_a_bad_start_is_refused(lam):
    with pytest.raises(ValueError, match="λ"):
        tb.VariationalLDA(2).fit(Y, lam=lam)


def test_a_fit_that_cannot_fit_in_memory_is_refused():
    with pytest.raises(ValueError, match="GB of memory"):
        tb.VariationalLDA(10**8).fit(sparse.eye_array(1000))


def test_fit_topics_takes_it():
    texts = ["river bank water", "money bank loan"] * 10
    topics = tb.fit_topics(texts, tb.VariationalLDA(2), tb.Vectorizer(max_fraction=1.0))
    assert {"river", "water", "bank"} in [set(row) for row in topics.top_words(3).to_numpy()]
