"""How kernels become machine code.

Numba optimises and assembles every function together with all that it calls, so a kernel that lies five calls deep is
built six times. Here a kernel is only translated, and each entry point is optimised once, as a whole.
"""

from typing import Any

import llvmlite.binding as llvm
from numba.core import types
from numba.core.caching import FunctionCache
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


class _KernelCompiler(Compiler):  # type: ignore[misc]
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


class NamedCache(FunctionCache):  # type: ignore[misc]
    """For a function whose name holds its fingerprint.

    Numba's key also pickles the function's closure, and a kernel that is itself a closure never pickles alike twice.
    """

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        return signature, codegen.magic_tuple()


def _widened(kind: Any) -> Any:
    kind = types.unliteral(kind)
    if isinstance(kind, types.IntEnumMember) or (isinstance(kind, types.Integer) and kind.signed):
        return types.int64
    return types.float64 if isinstance(kind, types.Float) else kind


class Kernel(CPUDispatcher):  # type: ignore[misc]
    """Compiles once for all widths of number, where Numba would compile for each mix of fields, enums and literals."""

    def __init__(self, function: Any, options: dict[str, Any]) -> None:
        options = {"nopython": True, "no_cpython_wrapper": True, **options}
        super().__init__(function, targetoptions=options, pipeline_class=_KernelCompiler)

    def get_call_template(self, args: Any, kws: Any) -> Any:
        return super().get_call_template(tuple(map(_widened, args)), {k: _widened(v) for k, v in kws.items()})

    def add_overload(self, result: Any) -> None:
        self.overloads[tuple(result.signature.args)] = result
