import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";

const folder = fileURLToPath(new URL("../wasi", import.meta.url));
const work = mkdtempSync(`${tmpdir()}/krait-wasi-`);
after(() => rmSync(work, { recursive: true }));

function krait(args, input = "") {
  const options = {
    version: "preview1",
    args: ["krait", ...args],
    env: { PYTHONHOME: "/python", PWD: "/work" },
    preopens: { "/python": folder, "/work": work },
  };
  const script = `
    const wasi = new (require("node:wasi").WASI)(${JSON.stringify(options)});
    const module = new WebAssembly.Module(require("node:fs").readFileSync(${JSON.stringify(`${folder}/krait.wasm`)}));
    process.exitCode = wasi.start(new WebAssembly.Instance(module, wasi.getImportObject()));`;
  const { status, stdout, stderr } = spawnSync(process.execPath, ["--no-warnings", "-e", script], { input, encoding: "utf8" });
  return { status, stdout, stderr };
}

test("a command reads its input and sets the exit status", () => {
  const result = krait(["-c", "import sys; print(input().upper(), sys.platform, sys.argv); sys.exit(3)", "x"], "quiet\n");
  assert.deepEqual(result, { status: 3, stdout: "QUIET wasi ['-c', 'x']\n", stderr: "" });
});

test("a script imports its neighbours and works with files", () => {
  mkdirSync(`${work}/notes`);
  writeFileSync(`${work}/helper.py`, "WORD = 'krait'");
  writeFileSync(
    `${work}/main.py`,
    `import json, os, pathlib, shutil, tempfile, helper
with open("notes/a.json", "w") as file: json.dump([helper.WORD], file)
os.rename("notes/a.json", "notes/b.json")
shutil.rmtree(tempfile.mkdtemp(dir="notes"))
print([(p.name, p.stat().st_size) for p in pathlib.Path("notes").iterdir()])
open("notes/a.json")`,
  );
  const { status, stdout, stderr } = krait(["main.py"]);
  assert.deepEqual([status, stdout], [1, "[('b.json', 9)]\n"], stderr);
  assert.match(stderr, /FileNotFoundError: .*'notes\/a.json'\n$/);
  assert.equal(readFileSync(`${work}/notes/b.json`, "utf8"), '["krait"]');
});
