"""pytest runs a small suite, in which one test fails so that the rewritten assert shows."""
import re
import subprocess
import sys
from pathlib import Path

Path("conftest.py").write_text("""
import pytest

@pytest.fixture
def ledger(tmp_path):
    path = tmp_path / "ledger"
    path.write_text("3 4")
    yield path
    path.unlink()
""")
Path("test_ledger.py").write_text("""
import logging, os, warnings
import pytest

def entries(path):
    return [int(word) for word in path.read_text().split()]

@pytest.mark.parametrize("job, result", [(sum, 7), (max, 4)])
def test_jobs(ledger, job, result):
    assert job(entries(ledger)) == pytest.approx(result)

def test_capture(capfd, caplog, monkeypatch):
    monkeypatch.setenv("WORD", "child")
    os.system("echo $WORD")
    logging.warning("low")
    assert (capfd.readouterr().out, caplog.messages) == ("child\\n", ["low"])

def test_errors(ledger):
    with pytest.raises(FileNotFoundError, match="absent"), pytest.warns(UserWarning):
        warnings.warn("careful")
        entries(ledger.with_name("absent"))

@pytest.mark.xfail(strict=True)
def test_expected():
    assert False

def test_wrong(ledger):
    found = entries(ledger)
    assert {"total": sum(found), "count": len(found)} == {"total": 8, "count": 2}
""")

run = subprocess.run([sys.executable, "-m", "pytest", "-q", "--tb=short"], stdout=subprocess.PIPE, text=True)
assert run.returncode == 1 and "{'total': 7} != {'total': 8}" in run.stdout and "1 failed, 4 passed, 1 xfailed" in run.stdout, run.stdout
print(re.sub(r" in [\d.]+s.*", "", run.stdout))
