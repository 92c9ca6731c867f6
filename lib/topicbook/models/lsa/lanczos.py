"""Block Lanczos: the leading eigenvectors of G = XᵀX, without forming G.

It is chapter 2's `krylov_basis` and `svd_within`, with four changes. It multiplies a block of
vectors at a time, which is faster and finds repeated eigenvalues. It builds T = QᵀGQ as it goes,
and takes the eigenvectors of that. It stops when they are accurate. And when the basis is full it
restarts from the best vectors so far, which bounds the memory. Here vectors are rows.
"""

from collections.abc import Callable
from functools import reduce, singledispatch
from typing import NamedTuple

import numpy as np
from scipy import linalg, sparse

from topicbook.models import grid
from topicbook.models.lsa.fours import BLOCK, add_gram_product, remove_overlaps
from topicbook.models.lsa.signs import ties
from topicbook.models.rows import aligned_zeros

EPSILON = np.finfo(float).eps


class Search(NamedTuple):
    mu: np.ndarray  # eigenvalues, descending
    vectors: np.ndarray  # their eigenvectors, one a row
    steps: int
    converged: bool


@singledispatch  # topicbook.spark registers the product for its own kind of X
def gram_product(X: sparse.csr_array, Q: np.ndarray, run_all: Callable = map) -> np.ndarray:
    """G times each row of Q. The number of rows is a multiple of BLOCK."""
    starts, words = (a.view(f"u{a.itemsize}") for a in (X.indptr, X.indices))  # unsigned is faster
    blocks = aligned_zeros((len(Q) // BLOCK, X.shape[1], BLOCK))
    blocks[:] = Q.reshape(-1, BLOCK, X.shape[1]).transpose(0, 2, 1)
    n_parts = count_parts(X)  # G is a sum over X's rows, so threads can take a part each
    edges = np.searchsorted(X.indptr, X.nnz * np.arange(n_parts + 1) // n_parts)

    def part(a: int, b: int) -> np.ndarray:
        W = aligned_zeros(blocks.shape)
        for block, out in zip(blocks, W):
            add_gram_product(starts[a : b + 1], words, X.data, block, out)
        return W

    W = reduce(np.add, run_all(part, edges[:-1], edges[1:]))
    return np.ascontiguousarray(W.transpose(0, 2, 1)).reshape(Q.shape)


def count_parts(X: sparse.csr_array) -> int:
    return grid.count_groups(8 * BLOCK * X.nnz, wanted=2)


def orthonormal(W: np.ndarray) -> np.ndarray:
    """Rows that span those of W, orthonormal to about ten digits. QR is slower, and never fails."""
    squares, directions = np.linalg.eigh(W @ W.T)
    if squares[0] > 1e-6 * squares[-1] + 1e-200:
        return (directions / np.sqrt(squares)).T @ W
    return np.ascontiguousarray(linalg.qr(W.T, mode="economic", check_finite=False)[0].T)


def next_block(W: np.ndarray, Q: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Orthonormal rows, at right angles to those of Q, that together with them span W."""
    while True:
        W = orthonormal(W)
        remove_overlaps(W, Q)
        left, directions = np.linalg.eigh(W @ W.T)  # the squared length left in each direction
        if left[0] > 0.5:  # little cancelled, so rounding did no harm
            return (directions / np.sqrt(left)).T @ W
        W = directions.T @ W
        lost = left < 1e-20 + 100 * EPSILON * left[-1]  # Q spans these already: look elsewhere
        W[lost] = rng.standard_normal((lost.sum(), W.shape[1]))


def capacity(K: int, block: int = BLOCK) -> int:
    """The most vectors that the basis holds."""
    return 2 * K + 10 * block


def block_lanczos(
    X: sparse.csr_array,
    K: int,
    block: int,
    tol: float,
    max_iter: int,
    seed: int,
    tick: Callable,
    run_all: Callable,
) -> Search:
    """K eigenpairs of G, each with ‖Gv − μv‖ ≤ tol·μ, give or take rounding."""
    rng, size = np.random.default_rng(seed), capacity(K, block)
    Q, T = np.empty((size, X.shape[1])), np.zeros((size, size))
    new = next_block(rng.standard_normal((block, X.shape[1])), Q[:0], rng)
    m = linked = steps = 0
    while True:
        pause = min(size, m + K // 3 + 4 * block) if steps else size  # to look at the residuals
        while m + block <= pause and (steps < max_iter or m < K):
            Q[m : m + block], m, steps = new, m + block, steps + 1
            W = gram_product(X, new, run_all)
            T[m - block : m, linked:m] = overlaps = W @ Q[linked:m].T  # G links it to no others
            W -= overlaps @ Q[linked:m]
            new, linked = next_block(W, Q[:m], rng), m - block
            tick()
        mu, Y = np.linalg.eigh(T[:m, :m])  # reads the lower triangle
        mu, Y = mu[::-1], np.ascontiguousarray(Y.T[::-1])
        residuals = np.linalg.norm(Y[:K, -block:] @ (W @ new.T), axis=1)
        converged = tol > 0 and bool(np.all(residuals <= tol * abs(mu[:K]) + EPSILON * mu[0]))
        if converged or steps >= max_iter:
            return Search(mu[:K], Y[:K] @ Q[:m], steps, converged)
        if m + block <= size:
            continue
        kept = K + (size - K) // 4
        Q[:kept] = Y[:kept] @ Q[:m]
        T[:] = 0
        T[:kept, :kept] = np.diag(mu[:kept])
        m, linked = kept, 0


def leading_eigenvectors(
    X: sparse.csr_array,
    K: int,
    tol: float,
    max_iter: int,
    seed: int,
    tick: Callable,
    run_all: Callable = map,
) -> Search:
    """The K leading eigenpairs of G, however often an eigenvalue is repeated."""
    block, V = BLOCK, X.shape[1]
    while capacity(K, block) + block < V:
        found = block_lanczos(X, K, block, tol, max_iter, seed, tick, run_all)
        # A block of b vectors is sure to find only b copies of an eigenvalue. If it found that
        # many there may be more, which would displace the smaller eigenvalues after them.
        copies = max((len(group) for group in ties(found.mu, 1e-6)[:-1]), default=0)
        if copies < block or not found.converged:
            return found
        block = BLOCK * (copies // 2)
    G = gram_product(X, np.eye(V + -V % BLOCK, V), run_all)[:V]  # no larger than the basis would be
    mu, vectors = np.linalg.eigh(G)
    return Search(mu[::-1][:K], vectors.T[::-1][:K], 1, True)
