"""A Go process cannot fork, which leaves spawn as the only start method."""

TYPE_CHECKING = False  # importing typing would cost more than the module being adapted
if TYPE_CHECKING:
    from typing import Any, NoReturn


def refuse_to_fork(process: Any) -> NoReturn:
    raise ValueError("Krait cannot fork: use the start method 'spawn'")


def adapt(context: Any) -> None:
    fork = context._concrete_contexts.pop("fork")
    del context._concrete_contexts["forkserver"]
    context._default_context._default_context = context._concrete_contexts["spawn"]
    context.ForkProcess._Popen = staticmethod(refuse_to_fork)
    find_context = context.DefaultContext.get_context

    # Programs also ask for the context "fork" to get locks that leave no name behind, and those need no fork.
    def get_context(self: Any, method: str | None = None) -> Any:
        return fork if method == "fork" else find_context(self, method)

    choose_method = context.DefaultContext.set_start_method

    def set_start_method(self: Any, method: str | None, force: bool = False) -> None:
        if method == "fork":
            refuse_to_fork(None)
        choose_method(self, method, force)

    context.DefaultContext.get_context = get_context
    context.DefaultContext.set_start_method = set_start_method
