"""Every process-wide setting, each with the measurement that justifies it (Python 3.15, Linux, 2 cores)."""

import atexit
import builtins
import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_MALLOC_BLOCK_BYTES = 30_000_000  # just under glibc's 32 MiB limit for its dynamic mmap threshold
_SWITCH_INTERVAL_SECONDS = 0.001 if sys.platform == "win32" else 0.00005  # Windows waits whole milliseconds
_MAX_INTEGER_DIGITS = 10_000
_GC_ALLOCATION_THRESHOLD = 20_000
_COMMAND_GC_ALLOCATION_THRESHOLD = 200_000
# The filter makes even an explicit `lazy import` eager in any other package; `concurrent` has a costly one.
_LAZY_PACKAGES = {"concurrent", "dicelab", "pyqtgraph", "scipy"}
_BUILTIN_IMPORT = builtins.__import__  # the command line imports this module before PySide


def limit_blas_threads() -> None:
    """Use one OpenBLAS thread. Call this before NumPy is imported.

    The matrices are small, and a second thread adds 30% to the CPU time of importing NumPy.
    """
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@contextmanager
def defer_imports() -> Iterator[None]:
    """Make the imports in `_LAZY_PACKAGES` lazy, so that a command loads only what it uses.

    Deferring this project's imports saves 20% of the CPU time of `exact sum`, and SciPy's 25% of `analyze`.
    The window imports eagerly, to avoid stalls on first use.
    A package imports its own submodules eagerly, since resolving them lazily can raise `ImportCycleError`.
    """
    previous_mode = sys.get_lazy_imports()
    sys.set_lazy_imports_filter(
        lambda importer, name, _: str(importer).partition(".")[0] in _LAZY_PACKAGES and name != importer
    )
    sys.set_lazy_imports("all")
    try:
        yield
    finally:
        sys.set_lazy_imports(previous_mode)
        sys.set_lazy_imports_filter(None)


def reduce_garbage_collections() -> None:
    """Collect rarely, and not at exit. Collections are about 15% of the CPU time of a short command."""
    gc.set_threshold(_COMMAND_GC_ALLOCATION_THRESHOLD)
    atexit.register(gc.freeze)


def raise_integer_digit_limit() -> None:
    """Allow printing the variance of 200 loaded dice with rerolls, which has up to 4,800 digits."""
    sys.set_int_max_str_digits(_MAX_INTEGER_DIGITS)


def raise_malloc_threshold() -> None:
    """Allocate and free one large block, so that glibc reuses freed arrays instead of mapping new pages.

    Simulating 10^8 two-dice sums then causes half the page faults and takes about 10% less CPU time.
    """
    bytes(_MALLOC_BLOCK_BYTES)


def remove_pyside_import_hook() -> None:
    """Undo PySide's replacement of `__import__`, which only serves `from __feature__ import ...`.

    The hook reads the source of each module, and adds 25% to the CPU time of importing the main window.
    """
    builtins.__import__ = _BUILTIN_IMPORT


def defer_qt_class_creation() -> None:
    """Keep PySide's classes lazy. Call this after importing QtWidgets and before importing pyqtgraph.

    pyqtgraph copies all that `dir` lists into its own modules, which creates every class and enumeration.
    Giving it PySide's modules instead saves about 10% of the CPU time of `analyze --report`.
    """
    for name in "QtCore", "QtGui", "QtWidgets":
        module = sys.modules[f"pyqtgraph.Qt.{name}"] = sys.modules[f"PySide6.{name}"]
        vars(module)["__dir__"] = list


def shorten_switch_interval() -> None:
    """Let the simulation thread reacquire the GIL between NumPy calls without the default 5 ms wait.

    Beside a thread that runs Python for half of each 16 ms frame, simulation is then 1.5 times as fast.
    """
    sys.setswitchinterval(_SWITCH_INTERVAL_SECONDS)


def disable_automatic_gc() -> None:
    """Stop collections on arbitrary threads, since Qt objects must be destroyed on the GUI thread.

    This is for correctness, not speed. The GUI thread must then call `collect_garbage_if_due` regularly.
    """
    gc.disable()


def freeze_startup_objects() -> None:
    """Exclude all existing objects from collections, which would otherwise take longer than a frame."""
    gc.freeze()


def collect_garbage_if_due() -> None:
    if gc.get_count()[0] > _GC_ALLOCATION_THRESHOLD:
        gc.collect()


def raise_open_file_limit(count: int) -> None:
    """Allow `count` open files and sockets, if the system does. macOS starts a process with only 256."""
    if sys.platform != "win32":
        import resource

        soft_limit, hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft_limit < count:  # a negative limit means unlimited
            resource.setrlimit(
                resource.RLIMIT_NOFILE, (hard_limit if 0 <= hard_limit < count else count, hard_limit)
            )
