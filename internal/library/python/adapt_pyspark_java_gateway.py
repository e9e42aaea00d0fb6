"""PySpark keeps Ctrl-C from its JVM with a preexec_fn, which needs a fork. A process group of its own does as well."""

TYPE_CHECKING = False  # importing typing would cost more than the module being adapted
if TYPE_CHECKING:
    from typing import Any


def adapt(gateway: Any) -> None:
    popen = gateway.Popen

    def launch(command: list[str], preexec_fn: Any = None, **options: Any) -> Any:
        return popen(command, process_group=0 if preexec_fn else None, **options)

    gateway.Popen = launch
