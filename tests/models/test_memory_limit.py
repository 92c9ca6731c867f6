"""A job is refused if it exceeds the computer's memory, or the limit of its container."""

from types import SimpleNamespace

import pytest
from scipy import sparse

import topicbook as tb
from topicbook.models import checks


@pytest.fixture
def limit(tmp_path, monkeypatch):
    """The file that holds the container's limit, not yet written, on a computer with 8 GB."""
    monkeypatch.setattr(checks.psutil, "virtual_memory", lambda: SimpleNamespace(total=8 * 10**9))
    monkeypatch.setattr(checks, "CONTAINER_MEMORY", tmp_path / "memory.max")
    return checks.CONTAINER_MEMORY


@pytest.mark.parametrize(
    "text, gigabytes", [(None, 8), ("max\n", 8), ("2000000000\n", 2), ("64000000000\n", 8)]
)
def test_the_smaller_of_the_two_limits_holds(limit, text, gigabytes):
    if text:
        limit.write_text(text)
    checks.check_memory(gigabytes * 10**9, "The job", "Do less.")
    with pytest.raises(ValueError, match=f"has {gigabytes}.0 GB. Do less"):
        checks.check_memory(gigabytes * 10**9 + 1, "The job", "Do less.")


def test_a_fit_too_large_for_its_container_is_refused(limit):
    limit.write_text("100000000\n")
    X = sparse.csr_array(([1], [7], [0, 1]), shape=(1, 10**6))
    with pytest.raises(ValueError, match=r"needs about 0\.5 GB of memory.* has 0\.1 GB"):
        tb.GibbsLDA(10, max_iter=1).fit(X)
