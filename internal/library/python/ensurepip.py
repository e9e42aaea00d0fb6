"""Installs the copy of pip that came with the standard library. It needs no network."""

import argparse
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

__all__ = ["bootstrap", "version"]

_BUNDLED = Path(sys.base_prefix, "share", "pip")


def _metadata() -> Path:
    return next(_BUNDLED.glob("pip-*.dist-info"))


def version() -> str:
    """Return the version of the pip that bootstrap() installs."""
    return _metadata().stem.removeprefix("pip-")


def _build_wheel(folder: str) -> str:
    """Pack the bundled files, which are those of an installed pip, back into a wheel."""
    record = f"{_metadata().name}/RECORD"
    files = {path.relative_to(_BUNDLED).as_posix() for path in _BUNDLED.rglob("*") if path.is_file()} | {record}
    wheel = os.path.join(folder, f"pip-{version()}-py3-none-any.whl")
    with zipfile.ZipFile(wheel, "w", strict_timestamps=False) as archive:
        for name in sorted(files - {record}):
            archive.write(_BUNDLED / name, name)
        archive.writestr(record, "".join(f"{name},,\n" for name in sorted(files)))
    return wheel


def bootstrap(
    *,
    root: str | None = None,
    upgrade: bool = False,
    user: bool = False,
    altinstall: bool = False,
    default_pip: bool = False,
    verbosity: int = 0,
) -> None:
    """Install pip in this Python, or under root."""
    if altinstall and default_pip:
        raise ValueError("Cannot use altinstall and default_pip together")
    sys.audit("ensurepip.bootstrap", root)

    # The user's settings for pip are meant for other installations.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PIP_")}
    environment["PIP_CONFIG_FILE"] = os.devnull
    if not default_pip:  # this tells pip which of its commands to leave out
        environment["ENSUREPIP_OPTIONS"] = "altinstall" if altinstall else "install"

    options = ["--upgrade"] * upgrade + ["--user"] * user + ["-v"] * verbosity + (["--root", root] if root else [])
    with tempfile.TemporaryDirectory() as folder:
        pip = [sys.executable, "-P", os.path.join(_build_wheel(folder), "pip")]
        install = ["install", "--no-index", "--no-cache-dir", "--no-compile", "--find-links", folder]
        subprocess.run([*pip, *install, *options, "pip"], env=environment, check=True)


def _main() -> None:
    parser = argparse.ArgumentParser(prog="krait -m ensurepip", description=__doc__)
    parser.add_argument("--version", action="version", version=f"pip {version()}")
    parser.add_argument("-v", "--verbose", dest="verbosity", action="count", default=0, help="say more; may be repeated")
    parser.add_argument("-U", "--upgrade", action="store_true", help="replace an older pip")
    parser.add_argument("--user", action="store_true", help="install in the user's site-packages")
    parser.add_argument("--root", help="install under this folder instead of /")
    parser.add_argument("--altinstall", action="store_true", help="make only the command pip3.14")
    parser.add_argument("--default-pip", action="store_true", help="make the command pip as well as pip3 and pip3.14")
    try:
        bootstrap(**vars(parser.parse_args()))
    except subprocess.CalledProcessError as failure:
        sys.exit(failure.returncode)


if __name__ == "__main__":
    _main()
