"""Compiled code on disk: one file for each function and kind of processor, which is used only if it is whole.

Numba's own cache numbers its files through an index that processes race to write, and runs whatever bytes it finds.
"""

import hashlib
import logging
import pickle
from pathlib import Path
from typing import Any

import llvmlite
import numba
from numba.core.caching import FunctionCache
from numba.core.serialize import dumps

from ludarium.core.files import replacing

_SEAL = hashlib.sha256().digest_size
FAILURES: set[str] = set()
"""Why code that this process compiled is not on the disk."""


def note_failure(cause: str) -> None:
    if cause not in FAILURES:
        FAILURES.add(cause)
        advice = "so it will be compiled again. NUMBA_CACHE_DIR moves the cache."
        logging.getLogger("ludarium").warning("Compiled code could not be cached (%s), %s", cause, advice)


class CheckedCache(FunctionCache):  # type: ignore[misc]
    """For a function whose name holds its fingerprint. Numba chooses the folder, and turns code into plain data."""

    def _file(self, signature: Any, codegen: Any) -> Path:
        key = repr((signature, codegen.magic_tuple(), numba.__version__, llvmlite.__version__))
        return Path(self.cache_path, f"{self._impl.filename_base}.{hashlib.sha256(key.encode()).hexdigest()[:16]}.nbc")

    def _seal(self, file: Path, code: bytes) -> bytes:
        """It also holds the code to its file's name, and to the source as it is now."""
        return hashlib.sha256(repr((file.name, self._impl.locator.get_source_stamp())).encode() + code).digest()

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        file = self._file(signature, context.codegen())
        try:
            stored = file.read_bytes()
            is_whole = stored[:_SEAL] == self._seal(file, code := stored[_SEAL:])
        except OSError:
            return None
        return self._impl.rebuild(context, pickle.loads(code)) if is_whole else None

    def save_overload(self, signature: Any, result: Any) -> None:
        if not self._impl.check_cachable(result):
            return
        file, code = self._file(signature, result.codegen), dumps(self._impl.reduce(result))
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
            with replacing(file) as draft:
                draft.write_bytes(self._seal(file, code) + code)
        except OSError as error:
            note_failure(error.strerror or str(error))
