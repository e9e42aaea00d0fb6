"""The build variables that sysconfig reports.

Krait has no C headers, so no extension can be built. The compiler settings only let a build tool
get as far as finding that out, after which a package with an optional accelerator does without it.
"""

import os
import sys

_version = "{}.{}".format(*sys.version_info)
_multiarch: str = sys.implementation._multiarch
_library = os.path.join(sys.base_prefix, sys.platlibdir, "python" + _version)
_abi = f"krait-{_version.replace('.', '')}-{_multiarch}"

# CPython has separate folders for its builds with and without a GIL. Krait has one build.
for _scheme in getattr(sys.modules.get("sysconfig"), "_INSTALL_SCHEMES", {}).values():
    _scheme.update({name: path.replace("{abi_thread}", "") for name, path in _scheme.items()})

build_time_vars: dict[str, str | int] = {
    "ABIFLAGS": "",
    "AR": "ar",
    "ARFLAGS": "rcs",
    "BINDIR": os.path.dirname(sys.executable),
    "BINLIBDEST": _library,
    "CC": "cc",
    "CCSHARED": "-fPIC",
    "CFLAGS": "",
    "CONFIG_ARGS": "",
    "CXX": "c++",
    "EXE": "",
    "EXT_SUFFIX": f".{_abi}.so",
    "HOST_GNU_TYPE": _multiarch,
    "INCLUDEPY": os.path.join(sys.base_prefix, "include", "python" + _version),
    "LDCXXSHARED": "c++ -shared",
    "LDFLAGS": "",
    "LDLIBRARY": "",
    "LDSHARED": "cc -shared",
    "LDVERSION": _version,
    "LIBDEST": _library,
    "LIBDIR": os.path.dirname(_library),
    "LIBRARY": "",
    "MACHDEP": sys.platform,
    "MULTIARCH": _multiarch,
    "PLATLIBDIR": sys.platlibdir,
    "PYTHONFRAMEWORK": "",
    "Py_DEBUG": 0,
    "Py_ENABLE_SHARED": 0,
    "Py_GIL_DISABLED": 1,
    "Py_TRACE_REFS": 0,
    "PY_SSL_DEFAULT_CIPHERS": 1,
    "SHLIB_SUFFIX": ".so",
    "SIZEOF_LONG": 8,
    "SIZEOF_SIZE_T": 8,
    "SIZEOF_VOID_P": 8,
    "SIZEOF_WCHAR_T": 4,
    "SOABI": _abi,
    "TZPATH": "/usr/share/zoneinfo:/usr/lib/zoneinfo:/usr/share/lib/zoneinfo:/etc/zoneinfo",
    "VERSION": _version,
    "WITH_DOC_STRINGS": 1,
    "WITH_PYMALLOC": 0,
    "exec_prefix": sys.base_exec_prefix,
    "prefix": sys.base_prefix,
}
