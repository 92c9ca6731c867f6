"""Batch variational LDA (chapter 12): passes over the whole corpus, whose bound never falls."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from topicbook.models.dirichlet import expected_log
from topicbook.models.lda import newton
from topicbook.models.lda.e_step import Effort, Statistics, Weights, e_step, topic_weights
from topicbook.models.lda.generative import log_collapsed_joint
from topicbook.models.lda.priors import Priors
from topicbook.models.logarithms import sum_of_logs
from topicbook.models.shuffling import some_rows

TINY = 0.005  # exp ψ(a) is about e^(−1/a), which becomes negligible just below this


class Fit(NamedTuple):
    """Where a variational fit has got to."""

    gamma: Any  # D×K, kept where the documents are
    lam: np.ndarray  # K×V
    priors: Priors


def random_lam(K: int, V: int, rng: np.random.Generator) -> np.ndarray:
    """Nearly flat topics: 1 ± 0.1 for every word. The noise lets them part."""
    return rng.gamma(100, 0.01, size=(V, K)).T  # a word's K numbers lie side by side


def seeded_lam(X: sparse.csr_array, K: int, rng: np.random.Generator) -> np.ndarray:
    """`random_lam`, with the counts of one random document added to each topic."""
    full = np.flatnonzero(np.diff(X.indptr))  # never an empty one
    return seeded_from(lambda picks: X[full[picks]], (len(full), X.shape[1]), K, rng)


def seeded_from(
    fetch: Callable, shape: tuple[int, int], K: int, rng: np.random.Generator
) -> np.ndarray:
    """The same for a matrix of this shape, whose rows are had by calling `fetch`."""
    lam = random_lam(K, shape[1], rng)
    seeds = fetch(some_rows(shape[0], K, rng))
    lam[: seeds.shape[0]] += seeds.toarray()
    return lam


def expected_word_term(n_kw: np.ndarray, weights: Weights) -> float:
    """E log p(w | z, φ), which is the sum of n_kw E[log φ_kw]."""
    return sum_of_logs(weights.values, n_kw.T) + float((n_kw.sum(axis=0) * weights.shifts).sum())


def best_bound(stats: Statistics, weights: Weights, alpha: np.ndarray, eta: float) -> float:
    """Equations (12.21) and (12.22): the bound at the best γ and λ. `weights` gave r."""
    entropy = stats.word_term - expected_word_term(stats.n_kw, weights)
    return log_collapsed_joint(stats.n_dk, stats.n_kw, alpha, eta) + entropy


def sum_log_theta(n_dk: np.ndarray, priors: Priors) -> np.ndarray:
    """E[log θ] summed over these documents (K), which is worked out only if α is being learned."""
    if not priors.learn_alpha:
        return np.zeros_like(priors.alpha)
    return expected_log(priors.alpha + n_dk).sum(axis=0)


def priors_for(mean_log_theta: np.ndarray, n_kw: np.ndarray, priors: Priors) -> Priors:
    """Raise the bound by moving whichever priors are being learned (chapter 14)."""
    alpha, eta, V = priors.alpha, priors.eta, n_kw.shape[1]
    if priors.learn_alpha:
        alpha = newton.learn_alpha(mean_log_theta, alpha)
    if priors.learn_eta:
        eta = newton.learn_eta(expected_log(eta + n_kw).mean(), V, eta)
    return priors._replace(alpha=alpha, eta=eta)


def better_priors(stats: Statistics, priors: Priors) -> Priors:
    """`priors_for` the tallies of a whole corpus."""
    return priors_for(sum_log_theta(stats.n_dk, priors) / len(stats.n_dk), stats.n_kw, priors)


def one_pass(
    X: sparse.csr_array, gamma: np.ndarray, lam: np.ndarray, priors: Priors, effort: Effort
) -> tuple[Fit, float]:
    """An E-step that starts from γ, then equation (12.19). Returns the new fit and its bound."""
    weights = topic_weights(lam)
    stats = e_step(X, weights, priors.alpha, gamma.copy(), effort)
    priors = better_priors(stats, priors)  # unchanged, until chapter 14
    fit = Fit(priors.alpha + stats.n_dk, priors.eta + stats.n_kw, priors)
    return fit, best_bound(stats, weights, priors.alpha, priors.eta)


def passes(one_pass: Callable, start: Fit) -> Iterator[tuple[Fit, float]]:
    """Restart γ on every pass. Only if the bound then falls, redo the pass from the old γ."""
    fit, bound = start, -np.inf
    while True:
        new_fit, new_bound = one_pass(start.gamma, fit.lam, fit.priors)
        if new_bound < bound:
            new_fit, new_bound = one_pass(fit.gamma, fit.lam, fit.priors)
        fit, bound = new_fit, new_bound
        yield fit, bound


def despite_underflow(fits: Iterator[tuple[Fit, float]]) -> Iterator[tuple[Fit, float]]:
    """The passes, with the best so far in place of any that underflow may have spoiled.

    If both priors and a count are tiny, every topic's weight for that word can be too small to
    hold. Its r is then not the best, and even a redone pass can lower the bound.
    """
    best = next(fits)
    yield best
    for fit, bound in fits:
        if bound >= best[1] or max(fit.priors.alpha.min(), fit.priors.eta) >= TINY:
            best = fit, bound
        yield best
