"""The fast passes of chapter 12 against the plain functions, and the three ways to start γ."""

from functools import partial
from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import topicbook as tb
from topicbook.models.dirichlet import expected_log
from topicbook.models.lda import batch, e_step
from topicbook.models.lda import variational as vb
from topicbook.models.lda.priors import Priors

Y = sparse.csr_array(np.repeat([[9.0, 9, 0, 0], [0, 0, 9, 9]], 5, axis=0))
seeds = st.integers(0, 2**32 - 1)


def problem(seed):
    """Counts, γ, λ and α."""
    rng = np.random.default_rng(seed)
    X = rng.poisson(1.0, (4, 6)) + np.eye(4, 6)
    return X, rng.uniform(0.1, 4, (4, 3)), rng.uniform(0.1, 4, (3, 6)), rng.uniform(0.05, 2, 3)


def bounds(X, K, alpha, start, seed, max_iter, n_passes):
    """The bound after each pass, when γ's start is "restart", "warm" or the library's "guarded"."""
    lam = batch.random_lam(K, X.shape[1], np.random.default_rng(seed))
    priors, effort = Priors(np.full(K, alpha), 0.1, False, False), e_step.Effort(max_iter)
    if start == "guarded":
        first = batch.Fit(np.ones((X.shape[0], K)), lam, priors)
        passes = batch.passes(partial(batch.one_pass, X, effort=effort), first)
        return [bound for _, bound in islice(passes, n_passes)]
    gamma, history = np.ones((X.shape[0], K)), []
    for _ in range(n_passes):
        fit, bound = batch.one_pass(X, gamma, lam, priors, effort)
        gamma, lam = fit.gamma if start == "warm" else gamma, fit.lam
        history.append(bound)
    return history


@pytest.mark.equation("12.17", "12.18")
@given(seeds, st.integers(1, 5))
def test_one_document_follows_the_plain_updates(seed, n):
    X, gamma, lam, alpha = problem(seed)
    weights = np.exp(expected_log(lam))
    fast = e_step.fit_document(X[0], weights, alpha, gamma[0].copy(), e_step.Effort(n, 0.0))
    for _ in range(n):
        gamma = vb.update_gamma(X, vb.update_r(gamma, lam), alpha)
    assert fast == pytest.approx(gamma[0], rel=1e-8)


def many_topics(seed, K=64, V=200):
    """A document from three of K topics, and the weights of those topics."""
    rng = np.random.default_rng(seed)
    phi = rng.dirichlet(np.full(V, 0.05), K)
    x = rng.multinomial(rng.integers(1, 300), phi[:3].mean(axis=0)).astype(float)
    return x, np.exp(expected_log(0.1 + 1000 * phi))


@given(seeds, st.sampled_from([0.01, 0.1, 1.0]), st.sampled_from([1e-6, 1.0, 1e3]))
def test_leaving_topics_out_changes_gamma_by_less_than_the_tolerance(seed, prior, scale):
    (x, weights), alpha, gamma = many_topics(seed), np.full(64, prior), np.ones(64)
    fast = e_step.fit_document(scale * x, weights, alpha, gamma, e_step.Effort(100, 1e-3))
    for _ in range(100):
        r = np.exp(expected_log(gamma))[:, None] * weights
        old, gamma = gamma, alpha + (r / r.sum(axis=0)) @ (scale * x)
        if np.abs(gamma - old).mean() < 1e-3:
            break
    assert np.abs(fast - gamma).mean() < 1e-3


@pytest.mark.parametrize("tol", [1e-3, 1.0, 1e4])
def test_some_topic_is_always_left_in_to_take_the_tokens(tol):
    (x, weights), alpha = many_topics(0), np.full(64, 0.1)
    gamma = e_step.fit_document(1e6 * x, weights, alpha, np.ones(64), e_step.Effort(100, tol))
    assert (gamma - alpha).sum() == pytest.approx(1e6 * x.sum())


@pytest.mark.equation("12.19", "12.21", "12.22")
@given(seeds, st.integers(1, 5))
def test_one_pass_gives_the_plain_tables_and_the_seven_terms(seed, n):
    X, gamma, lam, alpha = problem(seed)
    priors, effort = Priors(alpha, 0.2, False, False), e_step.Effort(n, 0.0)
    fit, bound = batch.one_pass(sparse.csr_array(X), gamma, lam, priors, effort)
    for _ in range(n + 1):  # the pass that makes the tallies updates γ once more
        r = vb.update_r(gamma, lam)
        gamma = vb.update_gamma(X, r, alpha)
    lam = vb.update_lam(X, r, 0.2)
    assert fit.gamma == pytest.approx(gamma, rel=1e-8)
    assert fit.lam == pytest.approx(lam, rel=1e-8)
    assert bound == pytest.approx(vb.elbo(X, r, gamma, lam, alpha, 0.2), rel=1e-8)


@pytest.mark.parametrize("max_iter", [5, 20])
def test_only_restarting_alone_lets_the_bound_fall(max_iter):
    worst = {
        start: min(
            np.diff(bounds(Y, 3, 0.1, start, seed, max_iter, 20)).min() for seed in range(20)
        )
        for start in ("restart", "warm", "guarded")
    }
    assert worst["restart"] < -0.1
    assert worst["warm"] > -1e-7 and worst["guarded"] > -1e-7


@given(seeds, st.sampled_from([1e-6, 1e-3, 0.1]), st.sampled_from([2, 64]), st.booleans())
def test_on_whole_counts_the_passes_never_fall_whatever_the_priors(seed, prior, K, learn):
    X, rng = sparse.csr_array(problem(seed)[0]), np.random.default_rng(seed)
    priors = Priors(np.full(K, prior), prior, learn, learn)
    first = batch.Fit(np.ones((4, K)), batch.random_lam(K, 6, rng), priors)
    passes = batch.passes(partial(batch.one_pass, X, effort=e_step.Effort(10)), first)
    history = [bound for _, bound in islice(passes, 12)]
    assert np.diff(history).min() >= -1e-9 * abs(history[0])


def test_tiny_counts_under_tiny_priors_keep_the_best_fit_and_its_own_bound():
    X = 1e-4 * np.array([[2, 0, 1], [1, 1, 1]])
    options = {"alpha": 1e-6, "eta": 1e-6, "tol": 0}
    first, last = (tb.VariationalLDA(2, max_iter=n, **options).fit(X) for n in (1, 12))
    assert last.history_ == 12 * first.history_  # underflow spoils every later pass
    assert np.array_equal(last.lam_, first.lam_)


def test_a_warm_start_is_trapped_and_the_guarded_restart_is_not():
    X = tb.datasets.make_bars(200, 100, alpha=0.1).X.astype(float)
    warm, guarded = (
        [bounds(X, 10, 0.1, start, seed, 20, 40)[-1] for seed in range(5)]
        for start in ("warm", "guarded")
    )
    assert min(guarded) > max(warm) + 1000
