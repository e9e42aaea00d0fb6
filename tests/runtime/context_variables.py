import threading
from contextvars import Context, ContextVar, Token, copy_context

from support import raises

variables = [ContextVar(f"v{n}") for n in range(200)]
tokens = [variable.set(n) for n, variable in enumerate(variables)]
snapshot = copy_context()
for variable, token in list(zip(variables, tokens))[::2]:
    assert token.old_value is Token.MISSING
    variable.reset(token)
assert [variable.get(None) for variable in variables] == [n if n % 2 else None for n in range(200)]
assert dict(snapshot) == dict(zip(variables, range(200))) and len(copy_context()) == 100
assert snapshot == snapshot.copy() != copy_context()

colour = ContextVar("colour", default="grey")
with colour.set("red"):
    assert (colour.get(), Context().run(colour.get)) == ("red", "grey")
    seen = []
    thread = threading.Thread(target=lambda: seen.append(colour.get()))
    thread.start()
    thread.join()
    assert seen == ["grey"]
assert colour.get() == "grey"

with raises(LookupError):
    variables[0].get()
with raises(RuntimeError):
    variables[0].reset(tokens[0])
with raises(ValueError):
    Context().run(variables[1].reset, tokens[1])
with raises(RuntimeError):
    snapshot.run(snapshot.run, int)
