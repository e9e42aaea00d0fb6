// Python 3.14 for browsers and Node: see docs/web.md.

import { assetReader, compileModule } from "./assets.js";
import { Bridge, type PythonObject, type RunOptions } from "./bridge.js";
import { type Compiler, Program } from "./compiler.js";
import { Embedder, type Exports, type MaybePromise } from "./embedder.js";
import { newGo } from "./go.js";
import { ByReference } from "./wire.js";

export { PythonError, type PythonFunction, type PythonObject, type RunOptions } from "./bridge.js";
export type { Compiler, Pass, Program, Row, Section, Stage } from "./compiler.js";

export interface CompileOptions {
  /** The folder that holds krait.wasm and lib. By default it is this module's own. */
  assets?: URL | string;
  /** Takes the larger build, which has {@link Python.program} and {@link Python.compiler}. */
  stages?: boolean;
}

export interface Options extends CompileOptions {
  /** Takes output as it is written. By default its lines go to `console.log`. */
  stdout?: (text: string) => void;
  /** The same, with `console.error`. */
  stderr?: (text: string) => void;
  /** Gives a line of input, or null at the end. By default there is none. */
  stdin?: () => MaybePromise<string | null>;
  /** `sys.argv`. */
  args?: string[];
  /** The result of {@link compile}, which spares each further interpreter the download. */
  module?: WebAssembly.Module;
}

function folderOf(assets: URL | string = new URL(".", import.meta.url)): URL {
  return new URL(String(assets).replace(/\/?$/, "/"), globalThis.location?.href ?? import.meta.url);
}

/** Fetches and compiles krait.wasm. The result can be posted to workers. */
export function compile({ assets, stages }: CompileOptions = {}): Promise<WebAssembly.Module> {
  return compileModule(folderOf(assets), stages ? "krait-stages.wasm" : "krait.wasm");
}

/** Starts an interpreter, which can reach nothing but what it is given. */
export async function load(options: Options = {}): Promise<Python> {
  const read = await assetReader(folderOf(options.assets));
  const exports = (): Exports => embedder.exports as Exports;
  const bridge = new Bridge(exports);
  const embedder: Embedder = new Embedder(
    {
      args: options.args ?? [],
      stdin: options.stdin ?? (() => null),
      stdout: options.stdout ?? byLine((line) => console.log("%s", line)),
      stderr: options.stderr ?? byLine((line) => console.error("%s", line)),
      readLibrary: (name) => read(`lib/python3.14/${name}`),
    },
    bridge,
  );
  const go = newGo({ embedder, Object, Array, Uint8Array, Date, crypto, performance, TextEncoder, TextDecoder });
  // krait.wasm has no write barriers, so Python must not run while the collector marks.
  go.env = { GODEBUG: "gcstoptheworld=1" };
  void go.run(await WebAssembly.instantiate(options.module ?? (await compile(options)), go.importObject));
  if (!embedder.exports) throw new Error("Krait failed to start");
  return new Python(bridge, embedder.exports);
}

function byLine(print: (line: string) => void): (text: string) => void {
  let unfinished = "";
  return (text) => {
    const lines = text.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() as string;
    for (const line of lines) print(line);
  };
}

/** An interpreter. A method's promise is rejected with a PythonError if Python raises. */
class Python {
  readonly #bridge: Bridge;
  readonly #exports: Exports;

  /** @internal */
  constructor(bridge: Bridge, exports: Exports) {
    this.#bridge = bridge;
    this.#exports = exports;
  }

  /** Runs statements in `__main__`. */
  async exec(source: string, options?: RunOptions): Promise<void> {
    await this.#bridge.request("evaluate", [source, false], options);
  }

  /** Returns the value of an expression in `__main__`. */
  eval<T = unknown>(expression: string, options?: RunOptions): Promise<T> {
    return this.#bridge.request("evaluate", [expression, true], options);
  }

  /** Sets a global of `__main__`. */
  async set(name: string, value: unknown): Promise<void> {
    await this.#bridge.request("set_global", [name, value]);
  }

  /** Imports a module, fetching what it needs of the library. */
  import(name: string): Promise<PythonObject> {
    return this.#bridge.request("import_module", [name]);
  }

  /** Lets Python import a JavaScript object as a module. */
  async register(name: string, module: object): Promise<void> {
    await this.#bridge.request("set_module", [name, new ByReference(module)]);
  }

  /** Makes a file that Python can read or import, at a path such as "shapes/circle.py". */
  async writeFile(path: string, content: string | Uint8Array): Promise<void> {
    await this.#bridge.request("write_file", [path, typeof content === "string" ? new TextEncoder().encode(content) : content]);
  }

  /** Prepares a program to run or to show, without the named passes of the bytecode optimiser. It needs `stages`. */
  async program(source: string, { filename = "<string>", without = [] as string[] } = {}): Promise<Program> {
    return new Program(this.#bridge, await this.#bridge.request("compile", [source, filename, without]));
  }

  /** Lists the compiler's stages and passes. It needs `stages`. */
  async compiler(): Promise<Compiler> {
    return JSON.parse(await this.#bridge.request<string>("describe_compiler", []));
  }

  /** Stops whatever is running, and runs the exit functions. */
  close(): Promise<void> {
    return new Promise((resolve) => this.#exports.close(resolve));
  }
}

export type { Python };
