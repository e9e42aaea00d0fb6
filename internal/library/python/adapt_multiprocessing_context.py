"""A Go process cannot fork, which leaves spawn as the only start method."""

TYPE_CHECKING = False  # importing typing would cost more than the module being adapted
if TYPE_CHECKING:
    from typing import Any


def adapt(context: Any) -> None:
    del context._concrete_contexts["fork"], context._concrete_contexts["forkserver"]
    context._default_context._default_context = context._concrete_contexts["spawn"]
