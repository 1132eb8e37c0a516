"""A shorter way through numba and LLVM, which halves the time to compile the engine.

numba would optimise each helper and make machine code of it, and then do both again in each of its
callers. Here a helper is only translated, and its entry point is optimised once, as a whole.
"""

from typing import Any

from llvmlite import binding as llvm
from numba.core import compiler, typed_passes, untyped_passes
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_machinery import PassManager
from numba.core.registry import cpu_target

# Enough for loops over arrays. Without the rest, a variable must keep one type, and a branch must
# compile even if it is never taken.
_PASSES = (
    untyped_passes.TranslateByteCode,
    untyped_passes.FixupArgs,
    untyped_passes.IRProcessing,
    untyped_passes.GenericRewrites,
    typed_passes.NopythonTypeInference,
    typed_passes.IRLegalization,
    typed_passes.AnnotateTypes,
    typed_passes.NativeLowering,
    typed_passes.NoPythonBackend,
)


class _Library(JITCodeLibrary):
    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout


class _HelperLibrary(_Library):
    def add_ir_module(self, ir_module: Any) -> None:
        for function in ir_module.functions:
            if not function.is_declaration and "alwaysinline" not in function.attributes:
                function.attributes.add("noinline")
        super().add_ir_module(ir_module)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _EntryLibrary(_Library):
    def _optimize_final_module(self) -> None:
        # A helper's name holds a counter, so in another process's cached code it may mean another.
        for function in self._final_module.functions:
            if function.linkage == llvm.Linkage.linkonce_odr:
                function.linkage = llvm.Linkage.internal
        options = llvm.create_pipeline_tuning_options(speed_level=3)
        # The vectors are written out by hand, so these would only make more code.
        options.loop_vectorization = False
        options.slp_vectorization = False
        options.loop_interleaving = False
        options.loop_unrolling = False
        builder = llvm.create_pass_builder(self._codegen._tm, options)
        builder.getModulePassManager().run(self._final_module, builder)


class Pipeline(compiler.CompilerBase):
    def define_pipelines(self) -> list[PassManager]:
        state = self.state
        if state.library is None:
            state.library = _EntryLibrary(state.targetctx.codegen(), state.func_id.func_name)
            state.library.enable_object_caching()
        passes = PassManager("engine")
        for each in _PASSES:
            passes.add_pass(each, each.name())
        passes.finalize()
        return [passes]


def translate(helper: Any, argument_types: tuple[Any, ...], is_inlined: bool) -> Any:
    """numba's result for a helper, whose `library` holds LLVM's code as it first comes."""
    flags: Any = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.forceinline = is_inlined
    flags.error_model = "numpy"
    flags.nrt = False
    contexts = cpu_target.typing_context, cpu_target.target_context
    library = _HelperLibrary(cpu_target.target_context.codegen(), helper.__name__)
    return compiler.compile_extra(
        *contexts, helper, argument_types, None, flags, {}, library, Pipeline
    )
