// Measures the npm package beside Pyodide: the download to first output, the start, and whole programs.
// Each figure comes from a new Node process, and the best of --runs counts. Outputs must agree.
//
//     npm --prefix web run bench -- [--scale 1] [--runs 1] [NAME_PREFIX ...]

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";

const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url));
const { values, positionals } = parseArgs({
  options: { scale: { type: "string", default: "1" }, runs: { type: "string", default: "1" } },
  allowPositionals: true,
});

interface Contender {
  entry: string;
  /** The files that a browser fetches before the first output. */
  downloads: string[];
  /** Defines `run(source)`, given `module` and `print(text)`. */
  setup: string;
}

const ours = here("../../web/dist/");
const theirs = here("../../web/node_modules/pyodide/");
const contenders: Contender[] = [
  {
    entry: `${ours}index.js`,
    downloads: readdirSync(ours)
      .filter((name) => name.endsWith(".js") || name === "krait.wasm")
      .map((name) => ours + name),
    setup: "const py = await module.load({ stdout: print }); const run = (source) => py.exec(source);",
  },
  {
    entry: `${theirs}pyodide.mjs`,
    downloads: ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json", "python_stdlib.zip"].map((name) => theirs + name),
    setup: "const py = await module.loadPyodide({ stdout: (line) => print(line + '\\n') }); const run = (source) => py.runPython(source);",
  },
];

interface Run {
  /** Seconds from the start of the process to the first output, which is that of `print(1)`. */
  start: number;
  /** Seconds that the program then takes, with its imports and the engine's warm-up. */
  program: number;
  output: string;
}

function runOnce({ entry, setup }: Contender, source: string): Run {
  const script = `
    let output = "";
    const print = (text) => { output += text; };
    const module = await import(${JSON.stringify(entry)});
    ${setup}
    await run("print(1)");
    const start = performance.now() / 1000;
    await run(${JSON.stringify(`import sys; sys.argv = ["program", "${Number(values.scale)}"]`)});
    await run(${JSON.stringify(source)});
    console.log(JSON.stringify({ start, program: performance.now() / 1000 - start, output }));
    process.exit();`;
  return JSON.parse(execFileSync(process.execPath, ["--input-type=module"], { input: script, encoding: "utf8" }));
}

/** Returns each contender's least figure. They take turns, so that a busy spell hits both. */
function best(source: string, figure: "start" | "program", runs: number): number[] {
  const rounds = Array.from({ length: runs }, () => contenders.map((contender) => runOnce(contender, source)));
  if (new Set(rounds.flat().map((run) => run.output)).size > 1) throw new Error("the outputs differ");
  return contenders.map((_, i) => Math.min(...rounds.map((round) => round[i][figure])));
}

function report(title: string, [krait, pyodide]: number[]): number {
  console.log(title.padEnd(30) + [krait, pyodide, pyodide / krait].map((figure) => figure.toFixed(2).padStart(10)).join(""));
  return pyodide / krait;
}

console.log("".padEnd(30) + ["Krait", "Pyodide", "ratio"].map((title) => title.padStart(10)).join(""));
const megabytes = ({ downloads }: Contender): number => downloads.reduce((sum, file) => sum + gzipSync(readFileSync(file)).length, 0) / 1e6;
const download = report("download, gzipped MB", contenders.map(megabytes));
const start = report("start, seconds", best("", "start", 5));

const prefixes = positionals.length > 0 ? positionals : ["numeric_", "object_", "control_"];
const ratios = readdirSync(here("../programs"))
  .filter((name) => prefixes.some((prefix) => name.startsWith(prefix)))
  .map((name) => report(name, best(readFileSync(here(`../programs/${name}`), "utf8"), "program", Number(values.runs))));
const mean = Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);
console.log(`${ratios.length} programs: geometric mean ${mean.toFixed(2)}x Pyodide's speed`);
process.exitCode = download > 1 && start >= 2 && mean >= 1 ? 0 : 1;
