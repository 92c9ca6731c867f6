"""Queries on arrays: documents and words are rows, and a query gives each of them a score.

A score of NaN means that there is nothing to compare. No function here forms the D×V matrix that
a model stands for: it works on the two thin factors.
"""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import row_norms

# A vector that keeps less than this share of its length in concept space is at right angles to
# the concepts. What is left of it is the solver's error, and points nowhere in particular.
NEGLIGIBLE = 1e-5

# However unlikely a document makes a query word, it counts as at least this share of the word's
# probability in the whole corpus. Otherwise one zero would outweigh all the other query words.
FLOOR = 0.01


def cosines(rows: Any, lengths: np.ndarray, vector: np.ndarray) -> np.ndarray:
    """The cosine of one vector with every row, given the rows' lengths."""
    length = np.linalg.norm(vector) or np.nan  # a vector of zeros has no direction
    return np.clip(rows @ vector / (lengths * length), -1, 1)


def lengths_of(rows: Any) -> np.ndarray:
    """The length of each row. `row_norms` would first rearrange a matrix stored by columns."""
    if isinstance(rows, sparse.csc_array):
        return np.sqrt(np.bincount(rows.indices, rows.data**2, minlength=rows.shape[0]))
    return row_norms(rows)


class Points:
    """The rows of a dense or sparse matrix, with their lengths worked out once.

    A row that is negligible beside its `original` length counts as a row of zeros.
    """

    def __init__(self, rows: Any, original: np.ndarray | float) -> None:
        lengths = lengths_of(rows)
        self.rows = rows
        self.lengths = np.where((lengths > NEGLIGIBLE * original) & (original > 0), lengths, np.nan)

    def __getitem__(self, i: int) -> np.ndarray:
        row = self.rows[[i]].toarray()[0] if sparse.issparse(self.rows) else self.rows[i]
        return np.zeros_like(row) if np.isnan(self.lengths[i]) else row

    def cosines(self, vector: np.ndarray) -> np.ndarray:
        return cosines(self.rows, self.lengths, vector)


class VectorSpace:
    """The D×V weights A, seen in a basis: `documents` is UΣ, `words` is VΣ, and `V` is V×K."""

    similarity, match, entry = "cosine", "cosine", "weight"  # what the three kinds of score are

    def __init__(self, A: Any, documents: Any, words: Any, V: Any) -> None:
        self.documents = Points(documents, row_norms(A))
        self.words = Points(words, lengths_of(A.T))
        self.V = V

    def similar_documents(self, d: int) -> np.ndarray:
        """Equation (3.2): the cosine of row d of UΣ with every row of UΣ."""
        return self.documents.cosines(self.documents[d])

    def similar_words(self, w: int) -> np.ndarray:
        """Equation (3.3): the cosine of row w of VΣ with every row of VΣ."""
        return self.words.cosines(self.words[w])

    def words_for(self, d: int) -> np.ndarray:
        """Equation (3.4): row d of UΣVᵀ, one entry for each word."""
        return self.V @ self.documents[d]

    def search(self, q: np.ndarray) -> np.ndarray:
        """Equation (3.6): the cosine of qV with every row of UΣ, for V weights q."""
        folded = q @ self.V
        if np.linalg.norm(folded) <= NEGLIGIBLE * np.linalg.norm(q):
            folded[:] = 0  # the concepts have nothing to say about this query
        return self.documents.cosines(folded)


def concept_space(A: Any, lsa: Any) -> VectorSpace:
    """The space of an LSA that was fitted to A."""
    V = np.ascontiguousarray(lsa.components_.T)
    return VectorSpace(A, documents=lsa.doc_concept_, words=V * lsa.singular_values_, V=V)


def word_space(A: Any) -> VectorSpace:
    """The baseline, in which every word is a concept of its own."""
    return VectorSpace(A, documents=A, words=A.T, V=sparse.eye_array(A.shape[1], format="csr"))


def topic_given_word(phi: np.ndarray, share: np.ndarray) -> np.ndarray:
    """Equation (18.1): p(k | w) as a K×V matrix, from φ and the topics' shares p(k)."""
    joint = share[:, None] * phi
    p_w = joint.sum(axis=0)
    return joint / np.where(p_w > 0, p_w, 1)


class TopicSpace:
    """The same queries on θ (D×K) and φ (K×V), fitted to the counts X.

    Two distributions p and q over the topics are compared by their overlap Σ_k √(p_k q_k), the
    Bhattacharyya coefficient. Their square roots have length 1, so it is the cosine of those.
    """

    similarity, match, entry = "overlap", "probability", "probability"

    def __init__(self, X: Any, theta: np.ndarray, phi: np.ndarray) -> None:
        n_d = X.sum(axis=1)
        self.theta, self.phi, self.empty = theta, phi, n_d == 0
        self.documents = Points(np.sqrt(theta), 1.0 * ~self.empty)
        self.words = Points(np.sqrt(topic_given_word(phi, n_d @ theta).T), 1.0)
        self.floor = FLOOR * X.sum(axis=0) / n_d.sum()

    def similar_documents(self, d: int) -> np.ndarray:
        """The overlap of θ_d with every row of θ."""
        return self.documents.cosines(self.documents[d])

    def similar_words(self, w: int) -> np.ndarray:
        """The overlap of p(k | w) with the same distribution of every word."""
        return self.words.cosines(self.words[w])

    def words_for(self, d: int) -> np.ndarray:
        """Row d of θφ: p(w | d) for every word."""
        return self.theta[d] @ self.phi

    def search(self, q: np.ndarray) -> np.ndarray:
        """For every document, the geometric mean of p(w | d) with the V weights q."""
        words, total = np.flatnonzero(q), np.empty(len(self.theta))
        phi, floor, step = self.phi[:, words], self.floor[words], 1 + 100_000 // max(len(words), 1)
        for d in range(0, len(total), step):  # a few rows of θφ at a time, which stay in the cache
            p = self.theta[d : d + step] @ phi
            total[d : d + step] = np.log(np.maximum(p, floor, out=p), out=p) @ q[words]
        return np.where(self.empty, np.nan, np.exp(total / q.sum()))
