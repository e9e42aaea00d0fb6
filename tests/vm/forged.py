"""Bytecode that no compiler would emit is refused, or raises."""
import opcode

from support import raises


def forge(*instructions):
    code = bytes(byte for name, arg in instructions for byte in (opcode.opmap[name], arg))
    return compile("0", "<forged>", "eval").replace(co_code=code, co_consts=(7,), co_linetable=b"")


assert eval(forge(("LOAD_CONST", 0), ("RETURN_VALUE", 0))) == 7
for instructions in [
    [("RETURN_VALUE", 0)],
    [("LOAD_CONST", 9), ("RETURN_VALUE", 0)],
    [("LOAD_FAST", 0), ("RETURN_VALUE", 0)],
    [("LOAD_CONST", 0)],
    [("JUMP_FORWARD", 99)],
    [("LOAD_CONST", 0), ("YIELD_VALUE", 0), ("RETURN_VALUE", 0)],
    [("LOAD_CONST", 0), ("LOAD_CONST", 0), ("LIST_APPEND", 1), ("RETURN_VALUE", 0)],
    [("LOAD_CONST", 0), ("MAKE_FUNCTION", 0), ("RETURN_VALUE", 0)],
    [("PUSH_NULL", 0), ("RETURN_VALUE", 0)],
    [("BUILD_LIST", 0), ("GET_ITER", 0), ("FOR_ITER", 1), ("CACHE", 0), ("RETURN_VALUE", 0), ("UNARY_NEGATIVE", 0), ("RETURN_VALUE", 0)],
    [("PUSH_NULL", 0), ("UNARY_NEGATIVE", 0), ("RETURN_VALUE", 0)],
    [("PUSH_NULL", 0), ("BUILD_TUPLE", 1), ("RETURN_VALUE", 0)],
]:
    with raises(SystemError):
        eval(forge(*instructions))

# A handler that expects two values more than the stack has.
reraising = forge(("LOAD_CONST", 0), ("RAISE_VARARGS", 1), ("POP_TOP", 0), ("RERAISE", 0))
with raises(SystemError):
    eval(reraising.replace(co_exceptiontable=bytes([0x80, 2, 2, 2 << 1])))


def sometimes_unbound(flag):
    if flag:
        x = 1
    return -x


checked = sometimes_unbound.__code__
sometimes_unbound.__code__ = checked.replace()
assert sometimes_unbound(True) == -1
at = checked.co_code[::2].index(opcode.opmap["LOAD_FAST_CHECK"]) * 2
sometimes_unbound.__code__ = checked.replace(co_code=checked.co_code[:at] + bytes([opcode.opmap["LOAD_FAST"]]) + checked.co_code[at + 1:])
with raises(SystemError):
    sometimes_unbound(False)
