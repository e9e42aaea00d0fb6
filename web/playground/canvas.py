"""Drawing in the playground."""

import sys

import js  # type: ignore[import-not-found]

TYPE_CHECKING = False
if TYPE_CHECKING:  # which spares fetching the module
    from typing import Any

_page: Any = sys.modules.get("_page")  # None in a trial run


class _Nowhere:
    """Stands in for a context, and draws nothing."""

    def __getattr__(self, name: str) -> _Nowhere:
        return self

    def __call__(self, *args: object) -> _Nowhere:
        return self


def context(width: int, height: int) -> Any:
    """Returns the browser's 2D context for a blank canvas."""
    return _page.context(width, height) if _page else _Nowhere()


def show() -> None:
    """Shows what has been drawn, and waits until the screen is ready for more."""
    if _page:
        js.wait(_page.draw())
