"""The platform module takes any sys.version that it does not recognise for CPython's."""

import sys

TYPE_CHECKING = False  # importing typing would cost more than the module being adapted
if TYPE_CHECKING:
    from typing import Any


def adapt(platform: Any) -> None:
    parse = platform._sys_version

    def _sys_version(sys_version: str | None = None) -> tuple[str, ...]:
        name, *details = parse(sys_version)
        return ("Krait" if "Krait" in (sys_version or sys.version) else name, *details)

    platform._sys_version = _sys_version
