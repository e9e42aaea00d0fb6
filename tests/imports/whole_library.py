"""Every module of the library imports, but for those that docs/compatibility.md lists and those of other systems."""
import importlib
import pathlib
import pkgutil
import re
import sys
import warnings

OTHER_SYSTEMS = {"_ios_support", "_overlapped", "_scproxy", "_winapi", "_wmi", "msvcrt", "nt", "winreg", "winsound", "encodings.mbcs",
                 "encodings.oem", "asyncio.windows_events", "asyncio.windows_utils", "multiprocessing.popen_spawn_win32"}
PROGRAMS = {"antigravity", "this", "idlelib", "turtledemo"}  # importing these, or their parts, does something


def failures(name):
    try:
        module = importlib.import_module(name)
    except ImportError:
        yield name
        return
    for part in pkgutil.iter_modules(getattr(module, "__path__", []), name + "."):
        if not part.name.endswith("__main__"):
            yield from failures(part.name)


if sys.implementation.name != "cpython" and sys.platform == "linux":
    warnings.simplefilter("ignore")
    page = (pathlib.Path(__file__).parents[2] / "docs/compatibility.md").read_text()
    rows = page.partition("## Modules that do not import")[2].partition("\n#")[0]
    listed = {name for cell in re.findall(r"^\|(.*?)\|", rows, re.MULTILINE) for name in re.findall("`(.*?)`", cell)}
    missing = {failure for name in sys.stdlib_module_names - PROGRAMS for failure in failures(name)} - OTHER_SYSTEMS
    assert missing == listed - PROGRAMS, missing ^ (listed - PROGRAMS)
