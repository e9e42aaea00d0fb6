// The build makes go.js from the wasm_exec.js of the Go release that compiles krait.wasm.

export interface Go {
  env: Record<string, string>;
  importObject: WebAssembly.Imports;
  run(instance: WebAssembly.Instance): Promise<void>;
}

/** Returns a runtime for which `globals` stands in for `globalThis`. */
export function newGo(globals: object): Go;
