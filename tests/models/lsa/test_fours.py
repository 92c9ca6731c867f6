import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from topicbook.models.lsa import fours, lanczos

seeds, blocks = st.integers(0, 2**32 - 1), st.sampled_from([4, 8, 12])


@given(seeds, blocks, st.integers(1, 20), st.integers(1, 20))
def test_the_gram_product_is_the_dense_one(seed, block, D, V):
    rng = np.random.default_rng(seed)
    X, Q = rng.normal(size=(D, V)) * (rng.random((D, V)) < 0.3), rng.normal(size=(block, V))
    assert lanczos.gram_product(sparse.csr_array(X), Q) == pytest.approx(Q @ X.T @ X, abs=1e-10)


@given(seeds, blocks, st.integers(0, 9), st.integers(9, 40))
def test_removing_overlaps_is_the_projection_for_odd_and_even_bases(seed, block, m, V):
    rng = np.random.default_rng(seed)
    Q, W = np.linalg.qr(rng.normal(size=(V, V)))[0][:m].copy(), rng.normal(size=(block, V))
    expected = W - W @ Q.T @ Q
    fours.remove_overlaps(W, Q)
    np.testing.assert_allclose(W, expected, atol=1e-12)
