"""numba's cache can only ever cost a compilation."""

import numba
import numpy as np
import pytest

from gak.engine.compiling import compiled


def fresh():
    """A function that is compiled, or loaded from the cache, as if in a new process."""

    def fill(out):
        out[0] = 7

    dispatcher = compiled(fill)
    out = np.zeros(1)
    dispatcher(out)
    assert out[0] == 7
    return dispatcher


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
@pytest.mark.parametrize("share", [0, 0.5])
def test_a_truncated_file_is_replaced(suffix, share, tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    fresh()
    (file,) = tmp_path.rglob(f"*.{suffix}")
    file.write_bytes(file.read_bytes()[: int(share * file.stat().st_size)])
    assert not fresh().stats.cache_hits
    assert fresh().stats.cache_hits


def test_a_full_disk_does_not_stop_the_work(tmp_path, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    monkeypatch.setattr("os.replace", full)
    fresh()
    assert not fresh().stats.cache_hits
