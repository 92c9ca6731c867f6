"""Weighting counts, and comparing rows."""

import numpy as np
from scipy import sparse


def idf_from(D: int, D_w: np.ndarray) -> np.ndarray:
    """Equation (1.7): the inverse document frequency of words that D_w of D documents use."""
    return np.log((1 + D) / (1 + D_w)) + 1


def idf(X: sparse.csr_array) -> np.ndarray:
    """The idf of each word of the D×V counts X."""
    return idf_from(X.shape[0], (X > 0).sum(axis=0))


def tfidf(X: sparse.csr_array) -> sparse.csr_array:
    """Equation (1.8): each count times its word's idf."""
    return X @ sparse.diags_array(idf(X))  # a diagonal matrix on the right scales the columns


def unit_rows(A: sparse.csr_array) -> sparse.csr_array:
    """Each row divided by its length. A row of zeros stays as it is."""
    lengths = np.sqrt(A.multiply(A).sum(axis=1))
    return sparse.diags_array(1 / np.where(lengths > 0, lengths, 1)) @ A


def cosines(A: sparse.csr_array, B: sparse.csr_array) -> np.ndarray:
    """Equation (1.9): the cosine of every row of A with every row of B."""
    return (unit_rows(A) @ unit_rows(B).T).toarray()
