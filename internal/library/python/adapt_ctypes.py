"""Krait has no C API. Packages such as dill and prompt_toolkit learn that from the absence of pythonapi, as on PyPy."""


def adapt(ctypes: object) -> None:
    delattr(ctypes, "pythonapi")
