"""The E-step that batch fitting, online fitting and `transform` share. It never stores r.

r[d, w, k] is proportional to theta_weights[d, k] * phi_weights[w, k], where the weights are
exp E[log θ] and exp E[log φ]. The arithmetic is in float32 if the counts X are.
These functions trust their input, and the estimator checks it.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import digamma

from topicbook.models.kernel import vector_kernel
from topicbook.models.lda.exp_digamma import row_weights, set_weights
from topicbook.models.logarithms import negligible, sum_of_logs
from topicbook.models.nonzeros import Block, Piece, block_of, cut_into_blocks
from topicbook.models.plsa.fused import share_out
from topicbook.models.rows import aligned_zeros, dot_rows, sum_rows
from topicbook.models.threads import threads
from topicbook.models.transforming import transform_rows

MANY_TOPICS = 32  # from here on, `fit_document` gains enough by leaving topics out


class Effort(NamedTuple):
    """How hard to work on each document. The number of threads never changes a result."""

    max_iter: int = 20
    tol: float = 1e-3
    n_jobs: int = 1


class Weights(NamedTuple):
    """E[log φ_kw] is log(values[w, k]) + shifts[w]."""

    values: np.ndarray  # V×K, so that a word's K numbers lie side by side
    shifts: np.ndarray  # V


class Statistics(NamedTuple):
    """All that the other updates and the bound need to know about r."""

    n_dk: np.ndarray  # D×K expected tallies
    n_kw: np.ndarray  # K×V expected tallies
    word_term: float  # E log p(w | z, φ) − E log q(z)


def topic_weights(lam: np.ndarray, words: np.ndarray | slice = slice(None)) -> Weights:
    """exp E[log φ] under λ (K×V), for all words or for those listed."""
    return Weights(
        *row_weights(np.ascontiguousarray(lam.T[words], float), digamma(lam.sum(axis=1)))
    )


def used_words(X: sparse.csr_array) -> tuple[np.ndarray, sparse.csr_array]:
    """The words that occur in X, and X without the other columns."""
    used = np.bincount(X.indices, minlength=X.shape[1]) > 0
    columns = (np.cumsum(used) - 1)[X.indices]
    narrow = sparse.csr_array((X.data, columns, X.indptr), shape=(X.shape[0], used.sum()))
    return np.flatnonzero(used), narrow


@vector_kernel
def fit_document(
    x: np.ndarray, phi_weights: np.ndarray, alpha: np.ndarray, gamma: np.ndarray, effort: Effort
) -> np.ndarray:
    """Equation (12.18), repeated. Column j of phi_weights belongs to the word with count x[j].

    Of many topics, most soon lose their share of a document. Once a topic's tally is below `least`,
    which the largest never is, its γ stays as it is and later updates leave it out.
    """
    K, J = phi_weights.shape
    least = min(effort.tol, 1) / 10 * min(x.sum() / K, 1) if K >= MANY_TOPICS else 0
    topics, n = np.arange(K, dtype=np.uint32), K  # the first n are still in
    gamma, gamma_in = gamma.copy(), gamma.copy()
    theta_weights, no_offset = np.zeros(K, x.dtype), np.zeros(K, x.dtype)
    Z, ratios, sums = np.zeros(J, x.dtype), np.zeros(J, x.dtype), np.zeros(K, x.dtype)
    for _ in range(effort.max_iter):
        set_weights(gamma_in[:n], no_offset, theta_weights[:n])
        sum_rows(phi_weights, topics[:n], theta_weights, Z)  # Z += theta_weights @ phi_weights
        for j in range(J):
            ratios[j], Z[j] = x[j] / Z[j], 0
        dot_rows(phi_weights, topics[:n], ratios, sums)  # sums = phi_weights @ ratios
        change, kept = 0.0, 0
        for i in range(n):
            k, tally = topics[i], theta_weights[i] * sums[i]
            old, gamma[k] = gamma[k], alpha[k] + tally
            change += abs(gamma[k] - old)
            topics[kept], gamma_in[kept] = k, gamma[k]
            kept += tally >= least
        n = kept
        if change / K < effort.tol:
            break
    return gamma


@vector_kernel
def gather(
    words: np.ndarray, counts: np.ndarray, phi_weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """One document's counts (J) and its words' weights (K×J), so that loops run along the words.

    J is rounded up to whole vectors of the processor, by repeating the last word with a count of 0.
    """
    last, K, lanes = len(words) - 1, phi_weights.shape[1], 32 // counts.itemsize
    J = (last // lanes + 1) * lanes
    x, columns = np.zeros(J, counts.dtype), np.empty((K, J), counts.dtype)
    for j in range(len(words)):
        x[j] = counts[j]
    for j in range(0, J, 4):
        A, B = phi_weights[words[min(j, last)]], phi_weights[words[min(j + 1, last)]]
        C, D = phi_weights[words[min(j + 2, last)]], phi_weights[words[min(j + 3, last)]]
        for k in range(K):
            row = columns[k]
            row[j], row[j + 1], row[j + 2], row[j + 3] = A[k], B[k], C[k], D[k]
    return x, columns


@vector_kernel
def fit_block(
    block: Block, phi_weights: np.ndarray, alpha: np.ndarray, gamma: np.ndarray, effort: Effort
) -> None:
    """Improve each row of γ in place."""
    start = np.zeros(len(alpha), alpha.dtype)
    for d in range(len(gamma)):
        a, b = block.starts[d], block.starts[d + 1]
        x, columns = gather(block.words[a:b], block.counts[a:b], phi_weights)
        for k in range(len(alpha)):
            start[k] = gamma[d, k]
        best = fit_document(x, columns, alpha, start, effort) if b > a else alpha
        for k in range(len(alpha)):
            gamma[d, k] = best[k]


def alike(X: sparse.csr_array, weights: Weights) -> tuple[sparse.csr_array, np.ndarray]:
    """The counts and the weights of φ, both in float64 or both in float32."""
    if X.dtype != np.float32:
        return X.astype(np.float64, copy=False), weights.values
    values = weights.values.astype(np.float32)
    return X, np.maximum(values, negligible(values), out=values)


def infer_gamma(
    X: sparse.csr_array, lam: np.ndarray, alpha: np.ndarray, effort: Effort, progress: bool
) -> np.ndarray:
    """γ (D×K) for the documents X under the topics λ, from a flat start."""
    words, X = used_words(X)
    X, phi_weights = alike(X, topic_weights(lam, words))
    K, alpha = len(alpha), alpha.astype(X.dtype)

    def work(rows: slice) -> np.ndarray:
        gamma = np.ones((rows.stop - rows.start, K))
        fit_block(block_of(X, rows), phi_weights, alpha, gamma, effort)
        return gamma

    return transform_rows(work, X.indptr, K, effort.max_iter, effort.n_jobs, progress)


def e_step(
    X: sparse.csr_array, weights: Weights, alpha: np.ndarray, gamma: np.ndarray, effort: Effort
) -> Statistics:
    """Improve γ in place, and sum up the r that goes with it by pLSA's `share_out`."""
    X, phi_weights = alike(X, weights)
    n_dk, n_wk = aligned_zeros(gamma.shape, X.dtype), aligned_zeros(phi_weights.shape, X.dtype)
    word_term = 0.0

    def work(piece: Piece) -> np.ndarray:
        rows, block = piece
        fit_block(block, phi_weights, alpha.astype(X.dtype), gamma[rows], effort)
        return row_weights(gamma[rows].astype(X.dtype), np.zeros(len(alpha), X.dtype))[0]

    pieces = cut_into_blocks(X, 2 * len(alpha) * effort.max_iter)
    with threads(effort.n_jobs, len(pieces)) as run_all:
        for (rows, block), theta_weights in zip(pieces, run_all(work, pieces)):
            Z = share_out(block, theta_weights, phi_weights, n_dk[rows], n_wk)
            n_dk[rows] *= theta_weights
            word_term += sum_of_logs(Z, block.counts) - sum_of_logs(theta_weights, n_dk[rows])
            word_term += (block.counts * weights.shifts[block.words]).sum()
    n_wk *= phi_weights
    return Statistics(np.asarray(n_dk, float), np.asarray(n_wk.T, float), word_term)
