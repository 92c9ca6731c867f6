"""Checks on what users pass in. Compiled kernels trust their input, so these run first."""

from contextlib import suppress
from functools import cache
from numbers import Integral, Real
from pathlib import Path
from typing import Any

import joblib
import numpy as np
import psutil
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.utils import check_array

# Far outside any sensible prior, and far inside the range where products overflow or vanish.
SMALLEST_PRIOR, LARGEST_PRIOR = 1e-12, 1e12

CONTAINER_MEMORY = Path("/sys/fs/cgroup/memory.max")  # bytes, or "max"; psutil does not read it

count_cores = cache(joblib.cpu_count)  # a container or a cluster's job may have only a few of them


def check_matrix(X: Any) -> sparse.csr_array:
    """A copy of the D×V matrix X in CSR form: finite floats, sorted columns, no stored zeros."""
    if isinstance(X, str | list | tuple) and any(isinstance(row, str) for row in X):
        raise ValueError("X holds text, not numbers. Use Vectorizer or fit_topics on raw text.")
    X = check_array(X, accept_sparse="csr", dtype=np.float64, ensure_all_finite=False, copy=True)
    X = sparse.csr_array(X)
    X.check_format(full_check=True)
    X.sum_duplicates()
    X.eliminate_zeros()
    refuse_entries(X, ~np.isfinite(X.data), "Entries cannot be NaN or infinite")
    return X


def check_counts(X: Any, whole: bool = True) -> sparse.csr_array:
    """The same, for a matrix of counts."""
    X = check_matrix(X)
    refuse_entries(X, X.data < 0, "Negative values in data: counts cannot be negative")
    if whole:
        reason = "This works token by token, so it needs whole counts, not weights such as tf-idf"
        refuse_entries(X, X.data != np.floor(X.data), reason)
    return X


def check_not_empty(X: sparse.csr_array) -> None:
    """Refuse to fit a checked matrix that holds only zeros."""
    if X.nnz == 0:
        raise ValueError("Every document is empty: X holds no counts.")


def refuse_entries(X: sparse.csr_array, bad: np.ndarray, reason: str) -> None:
    """Raise an error that points at the first bad stored entry of X, if there is one."""
    if bad.any():
        j = bad.argmax()
        d = np.searchsorted(X.indptr, j, side="right") - 1
        raise ValueError(f"{reason}, but X[{d}, {X.indices[j]}] is {X.data[j]}.")


def check_integer(name: str, value: Any, least: int = 1) -> int:
    """The value of an option that must be a whole number, `least` or more."""
    if not isinstance(value, Integral) or isinstance(value, bool) or int(value) < least:
        raise ValueError(f"{name} must be a whole number, {least} or more, not {value!r}.")
    return int(value)


def check_fraction(name: str, value: Any) -> None:
    """Refuse an option that is not a number above 0 and at most 1."""
    if not isinstance(value, Real) or isinstance(value, bool) or not 0 < float(value) <= 1:
        raise ValueError(f"{name} must be above 0 and at most 1, not {value!r}.")


def check_between(name: str, value: Any, least: float, most: float) -> None:
    """Refuse an option that is not a number from `least` to `most`."""
    if not isinstance(value, Real) or isinstance(value, bool) or not least <= float(value) <= most:
        raise ValueError(f"{name} must be from {least:g} to {most:g}, not {value!r}.")


def check_stopping(max_iter: Any, tol: Any) -> None:
    """Refuse a bad `max_iter` or `tol`."""
    check_integer("max_iter", max_iter)
    if not isinstance(tol, Real) or isinstance(tol, bool) or not 0 <= float(tol) < 1:
        raise ValueError(f"tol must be a number, 0 or more and below 1, not {tol!r}.")


def check_dtype(dtype: Any, X: sparse.csr_array) -> np.dtype:
    """The type of the inner loops' numbers, once it is known to have room for the counts X."""
    if dtype not in ("float64", "float32", np.float64, np.float32):
        raise ValueError(f'dtype must be "float64" or "float32", not {dtype!r}.')
    if np.dtype(dtype) == np.float32:
        reason = 'dtype="float32" needs counts from 1e-9 to 1e9'
        refuse_entries(X, (X.data < 1e-9) | (X.data > 1e9), reason)
    return np.dtype(dtype)


def as_dtype(X: sparse.csr_array, dtype: Any) -> sparse.csr_array:
    """Checked counts in the type of the inner loops' numbers, unless they would overflow."""
    check_total(X)
    return X.astype(check_dtype(dtype, X), copy=False)


def check_jobs(n_jobs: Any) -> int:
    """The number of threads to use. None and -1 mean one for each core."""
    if n_jobs is None or n_jobs == -1:
        return count_cores()
    return check_integer("n_jobs", n_jobs)


def check_prior(name: str, value: ArrayLike, size: int | None = None) -> np.ndarray:
    """A prior as floats: one number or, with `size`, a vector. One number may stand for all."""
    wanted = "a positive number" + (f", or {size} of them" if size else "")
    limits = f"between {SMALLEST_PRIOR:g} and {LARGEST_PRIOR:g}"
    prior = np.asarray(value)
    if (
        prior.dtype.kind not in "iuf"
        or prior.shape not in [(), (size,)]
        or not np.all((prior >= SMALLEST_PRIOR) & (prior <= LARGEST_PRIOR))
    ):
        raise ValueError(f"{name} must be {wanted} ({limits}), not {value!r}.")
    return np.full(size or (), prior, dtype=np.float64)


def check_memory(n_bytes: float, job: str, remedy: str) -> None:
    """Refuse a job that cannot fit in this computer's memory, or in its container's."""
    total = psutil.virtual_memory().total
    with suppress(OSError, ValueError):  # there is no container, or it has no limit
        total = min(total, int(CONTAINER_MEMORY.read_text()))
    if n_bytes > total:
        raise ValueError(
            f"{job} needs about {n_bytes / 1e9:,.1f} GB of memory, and this computer has "
            f"{total / 1e9:,.1f} GB. {remedy}"
        )


def check_total(X: sparse.csr_array) -> float:
    """The sum of the counts, once it is known that no log-likelihood will overflow."""
    if X.data.max(initial=0) > 1e100:
        raise ValueError(f"X holds a count of {X.data.max():.3g}, and the limit is 1e100.")
    return X.data.sum()
