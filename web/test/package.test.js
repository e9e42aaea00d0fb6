import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { test } from "node:test";
import { compile, load, PythonError } from "krait-python";

const module = await compile();

async function start(options) {
  const printed = { stdout: "", stderr: "" };
  const py = await load({ module, stdout: (text) => (printed.stdout += text), stderr: (text) => (printed.stderr += text), ...options });
  return { py, printed };
}

const { py, printed } = await start();

test("output is captured by stream, even a byte at a time", async () => {
  await py.exec(
    "import sys\nprint('한글', end='!')\nprint('oops', file=sys.stderr)\nfor b in '🐍'.encode(): sys.stdout.buffer.write(bytes([b]))",
  );
  assert.deepEqual(printed, { stdout: "한글!🐍", stderr: "oops\n" });
});

test("output goes to the console by default, and the process then ends", () => {
  const script = `import { load } from "krait-python"; await (await load()).exec("print('100%s', 2)"); console.log(typeof Go, typeof embedder)`;
  const output = execFileSync(process.execPath, ["--input-type=module", "-e", script], {
    cwd: new URL("..", import.meta.url),
    encoding: "utf8",
    timeout: 60_000,
  });
  assert.equal(output, "100%s 2\nundefined undefined\n");
});

test("values are copied in both directions", async () => {
  for (const [value, python] of [
    [null, "None"],
    [true, "True"],
    [-7, "-7"],
    [0.25, "0.25"],
    [2 ** 53 - 1, "2**53 - 1"],
    [-(2n ** 70n), "-2**70"],
    ["é\0𝄞", "'é\\0𝄞'"],
    [Uint8Array.of(0, 255), "b'\\0\\xff'"],
    [[1, ["js", 2], []], "[1, ['js', 2], []]"],
    [{ z: 1, a: { b: [2] } }, "{'z': 1, 'a': {'b': [2]}}"],
    [new Map([[1, [2]]]), "{1: [2]}"],
    [new Set(["x"]), "{'x'}"],
  ]) {
    assert.deepEqual(await py.eval(python), value);
    await py.set("value", value);
    assert.equal(await py.eval(`repr(value) == repr(${python})`), true, python);
  }
  assert.deepEqual(Object.keys(await py.eval("{'z': 0, '__proto__': {}, 'a': 0}")), ["z", "__proto__", "a"]);
});

test("a value that contains itself is refused", async () => {
  const ring = [];
  ring.push(ring, ring);
  await assert.rejects(py.set("ring", ring), /contains itself/);
  await py.exec("ring = []; ring += [ring, ring]");
  await assert.rejects(py.eval("ring"), /contains itself/);
});

test("JavaScript calls Python", async () => {
  await py.exec("def greet(name, *, times=1): return f'hi {name} ' * times");
  const greet = await py.eval("greet");
  assert.equal(greet("a"), "hi a ");
  assert.equal(await greet.invoke(["b"], { keywords: { times: 2 } }), "hi b hi b ");
  assert.equal(await py.eval("greet"), greet);
  assert.throws(() => greet(), { type: "TypeError" });

  const half = await (await (await py.import("fractions")).get("Fraction"))(1, 2);
  assert.equal(await half.get("denominator"), 2);
  await py.set("half", half);
  assert.equal(await (await py.eval("half + half / 2")).str(), "3/4");
});

test("Python calls JavaScript", async () => {
  class Counter {
    count = 0;
    add(n) {
      this.count += n;
      return this;
    }
    *[Symbol.iterator]() {
      yield this.count;
    }
  }
  await py.register("host", { Counter, twice: (f, x) => f(f(x)), nothing: null });
  await py.exec(`
import js, host
from host import twice
counter = js.new(host.Counter)
assert counter.add(2).add(3) == counter and list(counter) == [5]
counter.count += 1
assert twice(lambda x: twice(lambda y: y * 2, x), 1) == 16
assert host.nothing is None and not hasattr(host, "missing") and counter["count"] == 6`);
  const counter = await py.eval("counter");
  assert.ok(counter instanceof Counter && counter.count === 6);
});

test("exceptions cross both ways and keep their identity", async () => {
  const error = await py.exec("def f(): 1 / 0\nf()").catch((thrown) => thrown);
  assert.ok(error instanceof PythonError);
  assert.equal(error.message, "ZeroDivisionError: division by zero");
  assert.match(error.traceback, /line 1, in f\n/);

  const thrown = new RangeError("too far");
  await py.set("fail", () => {
    throw thrown;
  });
  await py.set("call", (f) => f());
  await py.exec(`
import js
try: fail()
except js.Error as e: assert str(e) == "RangeError: too far" and e.value.message == "too far"
try: call(f)
except ZeroDivisionError: caught = True`);
  assert.equal(await py.eval("caught"), true);
  await assert.rejects(py.exec("fail()"), (error) => error.cause === thrown);
});

test("Python waits for promises, input and time without blocking JavaScript", async () => {
  const lines = ["Ada", null];
  const later = (value) => new Promise((resolve) => setTimeout(resolve, 5, value));
  const { py, printed } = await start({ stdin: () => later(lines.shift()) });
  await py.set("later", later);
  await py.set("refuse", () => Promise.reject(new Error("no")));
  await py.set("call", (f) => f());
  await py.exec("import js, time\nprint(js.wait(later([1])), input('name? '), js.wait(call(lambda: time.sleep(0.01) or 3)))");
  assert.equal(printed.stdout, "name? [1] Ada 3\n");
  await assert.rejects(py.exec("input()"), { type: "EOFError" });
  await assert.rejects(py.exec("js.wait(refuse())"), /Error: no/);
  const nap = await py.eval("lambda: time.sleep(0.01) or 'awake'");
  assert.ok(nap() instanceof Promise);
  assert.equal(await nap(), "awake");
});

test("a timeout stops a loop or a wait, and the interpreter goes on", async () => {
  await py.set("never", new Promise(() => {}));
  for (const source of ["while True:\n  try:\n    while True: pass\n  except BaseException: pass", "import js; js.wait(never)"]) {
    await assert.rejects(py.exec(source, { timeout: 50 }), /KeyboardInterrupt: .*deadline/);
  }
  assert.equal(await py.eval("6 * 7"), 42);
});

test("deep recursion raises, and does not overflow the engine's stack", async () => {
  await py.set("call", (f) => f());
  await py.exec("nest = []\nfor _ in range(50_000): nest = [nest]\ndef bounce(): return call(bounce)");
  await assert.rejects(py.eval("repr(nest)"), { type: "RecursionError" });
  await assert.rejects(py.exec("it = iter([1])\nfor _ in range(50_000): it = map(abs, it)\nnext(it)"), { type: "RecursionError" });
  await assert.rejects(py.eval("bounce()"), /call each other/);
  for (const source of [`${"(".repeat(5000)}1`, `${"-".repeat(50_000)}1`, `x${".a".repeat(9000)}`, `${"lambda:".repeat(5000)}1`]) {
    await py.eval(source).catch((error) => assert.ok(error instanceof PythonError, error));
  }
  assert.equal(await py.eval("6 * 7"), 42);
});

test("asking for too much memory raises", async () => {
  await assert.rejects(py.exec("bytearray(3 * 2**30)"), { type: "MemoryError" });
});

test("threads take turns, and objects survive collections", async () => {
  await py.exec(`
import gc, threading
kept, done = {}, []
def work(n):
    for i in range(30_000): kept[n, i % 500] = [str(i), {i: (i, [n] * 40)}]
    done.append(n)
threads = [threading.Thread(target=work, args=(n,)) for n in range(3)]
for t in threads: t.start()
while len(done) < 3: pass
gc.collect()
assert all(v[1][int(v[0])][1] == [n] * 40 for (n, _), v in kept.items())`);
  assert.equal(await py.eval("len(kept)"), 1500);
});

test("Python sees the files that it is given, and no others", async () => {
  await py.writeFile("shapes/square.py", "def area(side): return side * side");
  await py.writeFile("data.bin", Uint8Array.of(1, 2));
  assert.deepEqual(await py.eval("__import__('shapes.square').square.area(3), open('data.bin', 'rb').read()"), [9, Uint8Array.of(1, 2)]);
  await assert.rejects(py.exec("open('/etc/passwd')"), { type: "FileNotFoundError" });
  await assert.rejects(py.exec("open('data.bin', 'w')"), /Read-only/);
  await assert.rejects(py.writeFile("../x", ""), { type: "ValueError" });
});

test("library modules are fetched on demand", async (t) => {
  const fetched = [];
  const server = createServer(({ url }, response) => {
    fetched.push(url);
    response.setHeader("content-type", "application/wasm").end(readFileSync(new URL(`../dist${url}`, import.meta.url)));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  t.after(() => server.close().closeAllConnections());
  const { py, printed } = await start({ module: undefined, assets: `http://127.0.0.1:${server.address().port}` });
  await py.exec("print(1)");
  assert.deepEqual([printed.stdout, fetched], ["1\n", ["/krait.wasm"]]);
  assert.equal(await py.eval("__import__('keyword').iskeyword('if')"), true);
  assert.ok(fetched.some((url) => /__pycache__\/keyword\./.test(url)) && fetched.length < 10, fetched.join(" "));
});

test("the common modules work", async () => {
  await py.exec(`
import argparse, base64, collections, csv, dataclasses, datetime, decimal, enum, gzip, hashlib, inspect, json, logging
import pathlib, pickle, random, re, statistics, struct, tempfile, textwrap, traceback, typing, unicodedata, unittest, uuid
result = json.dumps([str(decimal.Decimal(1) / 8), hashlib.sha256(b"").hexdigest()[:4], gzip.decompress(gzip.compress(b"a")).decode()])`);
  assert.equal(await py.eval("result"), '["0.125", "e3b0", "a"]');
});

test("a program shows its stages, with passes switched off", async () => {
  await assert.rejects((await start()).py.compiler(), /stages/);
  const { py } = await start({ module: undefined, stages: true });
  const source = "def f(n):\n    return ~1 + n\nfor i in range(100): f(i)";
  const ops = async (program, ...args) => (await program.show(...args)).flatMap(({ rows }) => rows.map(({ op }) => op));
  const { stages, bytecodePasses } = await py.compiler();
  const plain = await py.program(source, { without: bytecodePasses.map(({ name }) => name) });
  assert.ok((await ops(plain, "bytecode")).includes("UNARY_INVERT"));
  const program = await py.program(source);
  assert.ok(!(await ops(program, "bytecode")).includes("UNARY_INVERT"));
  await program.watch();
  for (const { name } of stages) assert.ok((await ops(program, name)).length > 0, name);
  assert.notDeepEqual(await ops(program, "ssa", ["inline"]), await ops(program, "ssa"));
});

test("closing runs the exit functions, and refuses further calls", async () => {
  const { py, printed } = await start();
  await py.exec("import atexit; atexit.register(print, 'bye')");
  await py.close();
  assert.equal(printed.stdout, "bye\n");
  await assert.rejects(py.eval("1"), /closed/);
});
