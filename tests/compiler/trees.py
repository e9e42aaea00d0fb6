import ast
import io
import symtable
import tokenize
import warnings

from support import raises

tree = ast.parse("async def f(a, *, b=1): return [é async for é in a]")
function = tree.body[0]
assert isinstance(function, ast.AsyncFunctionDef) and function.returns is None
assert ast.dump(function.args) == "arguments(args=[arg(arg='a')], kwonlyargs=[arg(arg='b')], kw_defaults=[Constant(value=1)])"
assert (function.end_lineno, function.end_col_offset) == (1, 53)
assert repr(ast.Name("x")) == "Name(id='x', ctx=Load())"

tree = ast.parse("6 + 7", mode="eval")
tree.body.op = ast.Mult()
assert eval(compile(tree, "<tree>", "eval")) == 42
tree.body.left = ast.Name("x", ast.Store())
with raises(TypeError, 'required field "lineno" missing from expr'):
    compile(tree, "<tree>", "eval")
with raises(ValueError, "expression must have Load context but has Store instead"):
    compile(ast.fix_missing_locations(tree), "<tree>", "eval")

with raises(SyntaxError) as caught:
    compile("x = 1\n  \nreturn x", "<text>", "exec")
assert caught.exception.args == ("'return' outside function", ("<text>", 3, 1, None, 3, 9))
with warnings.catch_warnings(action="error"), raises(SyntaxError):
    compile("x is 1", "<text>", "eval")

scope = {}
exec("from __future__ import annotations\ndef f(a: list[ 1+2 ]): pass", scope)
assert scope["f"].__annotations__ == {"a": "list[1 + 2]"}

(outer,) = symtable.symtable("lambda a: lambda: a + b", "<text>", "eval").get_children()
(inner,) = outer.get_children()
assert (inner.get_frees(), inner.get_globals()) == (("a",), ("b",))

tokens = [token[1:4] for token in tokenize.generate_tokens(io.StringIO("if é:\n  x # c").readline)]
assert tokens == [
    ("if", (1, 0), (1, 2)),
    ("é", (1, 3), (1, 4)),
    (":", (1, 4), (1, 5)),
    ("\n", (1, 5), (1, 6)),
    ("  ", (2, 0), (2, 2)),
    ("x", (2, 2), (2, 3)),
    ("# c", (2, 4), (2, 7)),
    ("", (2, 7), (2, 8)),
    ("", (3, 0), (3, 0)),
    ("", (3, 0), (3, 0)),
]
