"""The carets under a syntax error count characters, where those of other errors count the columns of a terminal."""

TYPE_CHECKING = False  # importing typing would cost more than the module being adapted
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

INDENT = 4


def adapt(traceback: Any) -> None:
    format_lines = traceback.TracebackException._format_syntax_error

    def widen(carets: str, text: str) -> str:
        margin = len(carets) - len(carets.lstrip())
        start, count = margin - INDENT, carets.count("^")
        before, under = (int(traceback._display_width(part)) - len(part) for part in (text[:start], text[start:][:count]))
        return carets[:margin] + " " * before + carets[margin:].replace("^", "^" * (1 + under), 1)

    def _format_syntax_error(self: Any, *args: Any, **kwargs: Any) -> Iterator[str]:
        lines = list(format_lines(self, *args, **kwargs))
        # The last three are the source, the carets and the message. Only the carets are plain ASCII then.
        if isinstance(self.text, str) and not self.text.isascii() and len(lines) >= 3 and lines[-2].isascii():
            lines[-2] = widen(lines[-2], self.text.lstrip(" \n\f"))
        yield from lines

    traceback.TracebackException._format_syntax_error = _format_syntax_error
