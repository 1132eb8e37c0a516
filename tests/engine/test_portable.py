"""The sweeps compile for processors other than the one that runs the tests."""

import re

import llvmlite.binding as llvm
import numba
import pytest

from gak.engine.diagonal_sweep import diagonal_sweep
from gak.engine.row_sweep import row_sweep
from gak.engine.warm_up import compile_all
from gak.engine.weight_sweeps import backward_sweep, forward_sweep


@pytest.mark.slow
def test_every_sweep_compiles_to_neon():
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    try:
        machine = llvm.Target.from_triple("aarch64-unknown-linux-gnu").create_target_machine(opt=3)
    except RuntimeError:
        pytest.skip("This llvmlite was built without ARM.")
    compile_all()
    sweeps = [
        row_sweep,
        diagonal_sweep("ga"),
        *map(forward_sweep, ("plain", "wide", "exact")),
        backward_sweep(False),
    ]
    for sweep in sweeps:
        fresh = numba.njit(sweep.signatures[0], error_model="numpy", _nrt=False)(sweep.py_func)
        module = llvm.parse_assembly(fresh.inspect_llvm(sweep.signatures[0]))
        module.triple = machine.triple
        module.data_layout = str(machine.target_data)
        assert re.search(r"fmla\s+v\d+\.2d", machine.emit_assembly(module))
