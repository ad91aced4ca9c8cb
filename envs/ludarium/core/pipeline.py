"""A quicker way from kernels to machine code. It uses Numba's internals, so `jit.py` takes it only where it is tested.

Numba optimises and assembles every function together with all that it calls, so a kernel that lies five calls deep is
built six times. Here a kernel is only translated, and each entry point is optimised once, as a whole.
"""

from typing import Any

import llvmlite.binding as llvm
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.registry import CPUDispatcher


class _Translated(JITCodeLibrary):  # type: ignore[misc]
    """A kernel's code, which is only ever linked into entry points."""

    def _optimize_final_module(self) -> None:
        """Leaves that to the entry point."""

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _Whole(JITCodeLibrary):  # type: ignore[misc]
    """An entry point's code, with private copies of its kernels."""

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if function.linkage == llvm.Linkage.linkonce_odr:
                function.linkage = llvm.Linkage.internal
                # The JIT binds later code to any earlier symbol of the same name, even one specialised to its callers.
                function.name += ".private"
        options = llvm.create_pipeline_tuning_options(speed_level=3)
        options.loop_interleaving = False  # a game's loops are too short to gain by it
        options.loop_vectorization = options.slp_vectorization = True
        builder = llvm.create_pass_builder(self._codegen._tm, options)
        builder.getModulePassManager().run(self._final_module, builder)


class KernelCompiler(Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        state = self.state
        state.library, state.flags.no_compile = _Translated(state.targetctx.codegen(), function.__qualname__), True
        result, key = super().compile_extra(function), object()
        state.targetctx.insert_user_function(key, result.fndesc, [result.library])
        return result._replace(entry_point=key)


class EntryCompiler(Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _Whole(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        self.state.flags.noalias = function.__dict__["_disjoint"]
        return super().compile_extra(function)


class KernelDispatcher(CPUDispatcher):  # type: ignore[misc]
    def add_overload(self, result: Any) -> None:
        """A kernel has no machine code of its own for Python to call."""
        self.overloads[tuple(result.signature.args)] = result
