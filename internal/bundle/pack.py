"""Writes a pack: a zip file of the library, and of pip or a program with the packages that it imports."""

import ast
import importlib.machinery
import importlib.util
import json
import marshal
import os
import sys
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

LIBRARY = Path(os.__file__).parent
# These need Tk, or belong to one installation of CPython.
NEVER_PACKED = ("idlelib", "tkinter", "turtle", "test/", "site-packages", "lib-dynload", "config-", "_sysconfigdata", "ensurepip")
UNCHECKED_HASH = (1).to_bytes(4, "little")


def files_in(folder: Path) -> Iterator[tuple[Path, str]]:
    """Yields each file that is neither hidden nor a cache, with its name in the folder."""
    for parent, folders, names in os.walk(folder, followlinks=True):
        folders[:] = sorted(name for name in folders if name != "__pycache__" and not name.startswith("."))
        for name in sorted(names):
            if not name.startswith("."):
                yield Path(parent, name), Path(parent, name).relative_to(folder).as_posix()


def imported_names(source: bytes) -> set[str]:
    """Returns the top-level names in a module's absolute imports."""
    names: list[str] = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            names.append(node.module)
    return {name.partition(".")[0] for name in names}


class Pack:
    def __init__(self, archive: zipfile.ZipFile, search_path: list[str]) -> None:
        self.archive = archive
        self.search_path = search_path
        self.found: dict[str, bool] = {}
        self.wanted: set[str] = set()

    def write(self, name: str, data: bytes, compression: int = zipfile.ZIP_DEFLATED) -> None:
        # The default date is fixed, so the same inputs make the same pack.
        self.archive.writestr(zipfile.ZipInfo(name), data, compression)

    def add_module(self, name: str, source: bytes) -> bool:
        """Adds source with its bytecode, and tells whether it compiles. Bytecode is stored plain, to load sooner."""
        self.write(name, source)
        try:
            code = compile(source, name, "exec", dont_inherit=True, optimize=0)
        except SyntaxError:
            return False
        path = PurePosixPath(name)
        cached = path.parent / "__pycache__" / f"{path.stem}.{sys.implementation.cache_tag}.pyc"
        header = importlib.util.MAGIC_NUMBER + UNCHECKED_HASH + importlib.util.source_hash(source)
        self.write(str(cached), header + marshal.dumps(code), zipfile.ZIP_STORED)
        return True

    def add_library(self) -> None:
        for file, name in files_in(LIBRARY):
            if name.endswith(".py") and not name.startswith(NEVER_PACKED):
                self.add_module(name, file.read_bytes())
            elif name == "LICENSE.txt" or name.startswith("venv/scripts/"):
                self.write(name, file.read_bytes())

    def add_pip(self) -> None:
        for file, name in files_in(Path(sys.base_prefix, "share", "pip")):
            self.write(f".pip/{name}", file.read_bytes())

    def add_program(self, program: Path, name: str) -> None:
        source = program.read_bytes()
        compile(source, program, "exec", dont_inherit=True)  # to report any error in it
        self.add_module(f".app/{name}.py", source)
        self.found[name] = True
        for imported in sorted(imported_names(source)):
            if not self.add_package(imported):
                print(f"krait: {program} imports {imported}, which is not installed", file=sys.stderr)

    def add_package(self, name: str) -> bool:
        """Adds a top-level module, or a whole package with its data, unless the library has it. Tells whether it exists."""
        if name in self.found:
            return self.found[name]
        spec = None if name in sys.builtin_module_names else importlib.machinery.PathFinder.find_spec(name, self.search_path)
        self.found[name] = spec is not None or name in sys.stdlib_module_names or name in sys.builtin_module_names
        if spec is None or spec.origin and Path(spec.origin) in (LIBRARY / f"{name}.py", LIBRARY / name / "__init__.py"):
            return self.found[name]
        if spec.submodule_search_locations is None:
            files = {Path(str(spec.origin)).name: Path(str(spec.origin))}
        else:
            folders = reversed(list(spec.submodule_search_locations))
            files = {f"{name}/{inner}": file for folder in folders for file, inner in files_in(Path(folder))}
        for inner, file in files.items():
            if file.suffix in (".so", ".pyd"):
                print(f"krait: leaving out {file}, a binary extension for CPython", file=sys.stderr)
            elif file.suffix != ".py":
                self.write(f".app/{inner}", file.read_bytes())
            elif self.add_module(f".app/{inner}", file.read_bytes()):
                self.wanted |= imported_names(file.read_bytes())
        return True

    def add_dependencies(self) -> None:
        while self.wanted:
            name = min(self.wanted)
            self.wanted.remove(name)
            self.add_package(name)

    def add_metadata(self) -> None:
        """Adds what importlib.metadata reads about the packages that are in the pack."""
        packed = set(self.archive.namelist())
        records = [record for entry in reversed(self.search_path) for record in sorted(Path(entry).glob("*.dist-info/RECORD"))]
        for folder, record in {record.parent.name: record for record in records}.items():
            if any(f".app/{line.partition(',')[0]}" in packed for line in record.read_text("utf-8").splitlines()):
                for file, name in files_in(record.parent):
                    self.write(f".app/{folder}/{name}", file.read_bytes())


def main(output: str, program: str, program_name: str, include: list[str], path: list[str], pip: bool) -> None:
    warnings.simplefilter("ignore", SyntaxWarning)
    first = [str(Path(program).resolve().parent)] if program else []
    with zipfile.ZipFile(output, "w") as archive:
        pack = Pack(archive, [os.path.abspath(entry) for entry in first + path + sys.path])
        if program:
            pack.add_program(Path(program), program_name)
        for name in include:
            if not pack.add_package(name.partition(".")[0]):
                sys.exit(f"krait: cannot include {name}, which is not installed")
        pack.add_dependencies()
        pack.add_metadata()
        if pip:
            pack.add_pip()
        pack.add_library()


if __name__ == "__main__":
    try:
        main(**json.loads(sys.argv[1]))
    except OSError as error:
        sys.exit(f"krait: {error}")
