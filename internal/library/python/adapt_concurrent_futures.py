"""A program cannot start subinterpreters, so each worker of an InterpreterPoolExecutor has a process instead."""

TYPE_CHECKING = False  # importing typing would cost more than the module being adapted
if TYPE_CHECKING:
    from typing import Any


def define_executor() -> type:
    from concurrent.futures.process import ProcessPoolExecutor

    class InterpreterPoolExecutor(ProcessPoolExecutor):
        """Runs each call in one of several isolated interpreters. Arguments and results are pickled."""

        __module__, __qualname__ = "concurrent.futures", "InterpreterPoolExecutor"

        def __init__(
            self, max_workers: int | None = None, thread_name_prefix: str = "", initializer: Any = None, initargs: Any = ()
        ) -> None:
            super().__init__(max_workers, initializer=initializer, initargs=initargs)

    return InterpreterPoolExecutor


def adapt(futures: Any) -> None:
    load_lazily = futures.__getattr__

    def find_attribute(name: str) -> Any:
        if name != "InterpreterPoolExecutor":
            return load_lazily(name)
        return vars(futures).setdefault(name, define_executor())

    futures.__getattr__ = find_attribute
