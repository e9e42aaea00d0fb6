// The stages of the compiler, as internal/stages lists them.

import type { Bridge, PythonObject, RunOptions } from "./bridge.js";

export interface Compiler {
  stages: Stage[];
  bytecodePasses: Pass[];
  jitPasses: Pass[];
}

export interface Pass {
  name: string;
  summary: string;
}

export interface Stage extends Pass {
  /** It is empty until the program has been watched. */
  needsRun: boolean;
}

/** The listing of one function, pass or way into machine code. */
export interface Section {
  title: string;
  line: number;
  rows: Row[] | null;
}

export interface Row {
  /** The line of the source, or 0. */
  line: number;
  change: "" | "+" | "-";
  label: string;
  depth: number;
  op: string;
  text: string;
  note: string;
}

/** A source text, with a choice of the bytecode optimiser's passes. */
export class Program {
  readonly #bridge: Bridge;
  readonly #program: PythonObject;

  /** @internal */
  constructor(bridge: Bridge, program: PythonObject) {
    this.#bridge = bridge;
    this.#program = program;
  }

  /** Runs it as a new `__main__`. */
  async run(options?: RunOptions): Promise<void> {
    await this.#bridge.request("run", [this.#program, false], options);
  }

  /** Runs it and gathers what the JIT would, even if it fails or is stopped. The interpreter stays slower afterwards. */
  async watch(options?: RunOptions): Promise<void> {
    await this.#bridge.request("run", [this.#program, true], options);
  }

  /** Lists a stage, without the named passes of the JIT. */
  async show(stage: string, without: string[] = []): Promise<Section[]> {
    return JSON.parse(await this.#bridge.request<string>("show", [this.#program, stage, without]));
  }
}
