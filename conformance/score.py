#!/usr/bin/env python3
"""Scores a Python against CPython 3.14's own regression suite.

The score is the share of the reference tests that pass. The reference lists the tests that
CPython 3.14.6 passes without its internals, so a skip loses points. After a crash or a hang
the module goes on from the next test. Each module runs in a network namespace that has only
loopback, which needs root and `ip`.

known_failures.txt lists the tests that Krait is known to fail, in the groups that CI runs.
--check fails on any other failure, and --shrink removes the tests that now pass.
"""
import argparse
import contextlib
import json
import lzma
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
REFERENCE = HERE / "reference.json.xz"
KNOWN_FAILURES = HERE / "known_failures.txt"
GROUPS = {name: text.split() for name, text in tomllib.loads((HERE / "groups.toml").read_text()).items()}
LOOPBACK_ONLY = ["unshare", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
NEEDS_FORK = re.compile("fork|preexec", re.IGNORECASE)
RESTARTS = 20


def run_while_it_logs(command: list[str], log: Path, patience: float, **options: Any) -> None:
    process = subprocess.Popen(command, stdin=subprocess.DEVNULL, start_new_session=True, **options)
    size: int | None = None
    while process.poll() is None and size != (size := log.stat().st_size):
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(patience)
    with contextlib.suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def passing(python: list[str], suite: str, module: str, wanted: list[str] | None, args: argparse.Namespace) -> set[str]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        log, wanted_file, cwd = Path(folder, "log"), Path(folder, "wanted"), Path(folder, "cwd")
        log.touch()
        cwd.mkdir()
        command = [*LOOPBACK_ONLY, *python, str(HERE / "worker.py"), module, str(log)]
        if wanted is not None:
            wanted_file.write_text("\n".join(wanted))
            command.append(str(wanted_file))
        env = {k: v for k, v in os.environ.items() if k.startswith(("PATH", "HOME", "XDG_CACHE", "KRAIT", "GO"))}
        env |= {"LANG": "C.UTF-8", "PYTHONPATH": suite}
        output = None if args.verbose else subprocess.DEVNULL
        entries: list[str] = []
        for _ in range(RESTARTS):
            run_while_it_logs(command, log, args.patience, cwd=cwd, env=env, stdout=output, stderr=output)
            before, entries = entries, log.read_text().splitlines()
            if entries[-1:] == ["end"]:
                break
            print(f"  {module}: crashed or hung after: {entries[-1] if entries else 'no test'}", file=sys.stderr)
            if entries == before:
                break
        return {entry.removeprefix("pass ") for entry in entries if entry.startswith("pass ")}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("python", help='the command under test, such as "./krait -X jit=eager"')
    parser.add_argument("names", nargs="*", help=f"modules or groups ({', '.join(GROUPS)}); default: all")
    parser.add_argument("--at-least", type=float, default=0, metavar="PERCENT", help="fail if a group scores less")
    parser.add_argument("--patience", type=float, default=45, help="seconds without progress that count as a hang")
    parser.add_argument("-v", "--verbose", action="store_true", help="show failures and the missing tests")
    parser.add_argument("--record", action="store_true", help="store these results as the reference")
    parser.add_argument("--check", action="store_true", help="fail if a test fails twice and is not a known failure")
    parser.add_argument("--shrink", action="store_true", help="remove the known failures that pass")
    args = parser.parse_intermixed_args()
    # A shell's background job ignores SIGINT, and the tests of it would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if not shutil.which("ip"):
        parser.error("install iproute2 first")
    program, *flags = shlex.split(args.python)
    python = [os.path.abspath(shutil.which(program) or parser.error(f"cannot run {program}")), *flags]
    suite = subprocess.check_output([HERE.parent / "tools" / "peers", "tests"], text=True).strip()
    reference = json.loads(lzma.decompress(REFERENCE.read_bytes())) if REFERENCE.exists() else {}

    known = set(KNOWN_FAILURES.read_text().splitlines())
    scores: dict[str, float] = {}
    weak: list[str] = []
    regressions: list[str] = []
    for name in args.names or GROUPS:
        modules = GROUPS.get(name, [name])
        if not args.record and not reference.keys() >= set(modules):
            parser.error(f"{name} is not in groups.toml")
        with ThreadPoolExecutor(1 if args.verbose else 2) as pool:
            results = pool.map(
                lambda m: passing(python, suite, m, None if args.record else reference[m], args), modules)
        good = total = 0
        for module, passed in zip(modules, results):
            if args.record:
                reference[module] = sorted(test for test in passed if not NEEDS_FORK.search(test))
            wanted = set(reference[module])
            if args.check and (new := wanted - passed - known):
                # Some of the tests depend on timing, so a failure has to repeat.
                passed |= passing(python, suite, module, sorted(new), args)
                regressions += sorted(new - passed)
            if args.shrink:
                known -= passed
                KNOWN_FAILURES.write_text("".join(f"{test}\n" for test in sorted(known)))
            good, total = good + len(wanted & passed), total + len(wanted)
            if missing := wanted - passed:
                print(f"  {module}: {len(wanted) - len(missing)}/{len(wanted)}")
                if len(missing) > len(wanted) / 4:
                    weak.append(module)
                if args.verbose:
                    print(*sorted(missing), sep="\n")
        scores[name] = 100 * good / max(total, 1)
        print(f"{name}: {good}/{total}", flush=True)
        if args.record:
            REFERENCE.write_bytes(lzma.compress(json.dumps(reference, sort_keys=True).encode()))
    print(", ".join(f"{name} {score:.1f}%" for name, score in scores.items()),
          f"| modules below 75%: {' '.join(weak) or 'none'}")
    for test in regressions:
        print("new failure:", test)
    return bool(regressions) or min(scores.values()) < args.at_least


if __name__ == "__main__":
    sys.exit(main())
