"""numba's cache can only ever cost a compilation."""

import re

import numba
import numpy as np
import pytest
from numba.core.registry import cpu_target

from gak.engine.compiling import compiled, inline, routine
from gak.engine.vector import _has_avx_512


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


def test_the_private_option_leaves_out_the_counting_of_references():
    def first_row(table):
        row = table[0]
        row[0] = 1

    def code_of(dispatcher):
        dispatcher(np.zeros((1, 1)))
        (overload,) = dispatcher.overloads.values()
        return overload.library.get_llvm_str()

    assert "NRT_decref" in code_of(numba.njit(first_row))
    uncached = numba.jit(**compiled(first_row).targetoptions)(first_row)
    assert "NRT_decref" not in code_of(uncached) and "cfunc." not in code_of(uncached)


def test_helpers_are_copied_in_or_kept_and_no_other_code_can_see_them():
    @inline
    def twice(value):
        return 2 * value

    @routine
    def add_to_all(out, value):
        for at in range(len(out)):
            out[at] += twice(value)

    def entry(out):
        add_to_all(out, 1.5)

    dispatcher = compiled(entry)
    dispatcher._cache.disable()
    out = np.ones(3)
    dispatcher(out)
    assert out.tolist() == [4, 4, 4]
    definitions = re.findall("^define .*", dispatcher.inspect_llvm(dispatcher.signatures[0]), re.M)
    assert [each.split()[1] for each in definitions if "add_to_all" in each] == ["internal"]
    assert not any("twice" in each for each in definitions)


@pytest.mark.parametrize(
    "settings", [{}, {"ENABLE_AVX": False}, {"CPU_FEATURES": ""}, {"CPU_FEATURES": "+avx512f"}]
)
def test_the_vectors_are_as_wide_as_what_numba_keys_its_cache_by(settings, monkeypatch):
    codegen = cpu_target.target_context.codegen()
    for name, value in settings.items():
        monkeypatch.setattr(numba.config, name, value)
    assert _has_avx_512() == ("+avx512f" in codegen._get_host_cpu_features())
