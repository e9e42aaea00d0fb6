// The rewritten code and the collector without barriers must pass the tests of the language itself.

import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { compile, load } from "krait-python";

const module = await compile();
const tests = new URL("../../tests/", import.meta.url);
const read = (name) => readFileSync(new URL(name, tests));

// These need what WebAssembly lacks, such as child processes or writable files.
const needSystem = /^(?:import|from) .*\b(?:subprocess|tempfile|asyncio|socket|ctypes|mmap|resource|multiprocessing)\b/m;

for (const area of ["builtins", "classes", "compiler", "containers", "numbers", "re", "vm"]) {
  test(`tests/${area}`, async (t) => {
    const py = await load({ module, stdout() {} });
    await py.writeFile("support.py", read("support.py"));
    for (const name of readdirSync(new URL(area, tests)).filter((name) => name.endsWith(".py"))) {
      const source = read(`${area}/${name}`);
      if (needSystem.test(source)) continue;
      await py.writeFile(name, source);
      await t.test(name, () => py.exec(`__import__("runpy").run_path("/${name}", run_name="__main__")`));
    }
  });
}
