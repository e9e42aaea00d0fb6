// All that Go asks of JavaScript. Nothing here may throw, because Go would take that for a bug of its own.

import { decode, encode, type Proxies, type Wire } from "./wire.js";

export type MaybePromise<T> = T | Promise<T>;

/** A result for Go: the thing itself, or a function that takes the callback for it. */
type Eventual<T> = T | ((callback: (result: T) => void) => void);

/** What Go offers once it has started. */
export interface Exports {
  request(call: [name: string, ...args: Wire[]], milliseconds: number, settle: Settle): void;
  release(id: number): void;
  close(done: () => void): void;
}

export type Settle = (result: Wire, ...exception: [] | [type: string, message: string, traceback: string]) => void;

export interface Surroundings {
  args: string[];
  stdin(): MaybePromise<string | null>;
  stdout(text: string): void;
  stderr(text: string): void;
  readLibrary(name: string): MaybePromise<Uint8Array>;
}

type Callable = (...args: unknown[]) => unknown;
type Properties = Record<PropertyKey, unknown>;

export class Embedder {
  readonly args: string[];
  exports?: Exports;
  readonly #surroundings: Surroundings;
  readonly #proxies: Proxies;
  // A character may be split between writes.
  readonly #decoders = { stdout: new TextDecoder("utf-8", { ignoreBOM: true }), stderr: new TextDecoder("utf-8", { ignoreBOM: true }) };

  constructor(surroundings: Surroundings, proxies: Proxies) {
    this.args = surroundings.args;
    this.#surroundings = surroundings;
    this.#proxies = proxies;
  }

  ready(exports: Exports): void {
    this.exports = exports;
  }

  write(stream: "stdout" | "stderr", data: Uint8Array): boolean {
    try {
      this.#surroundings[stream](this.#decoders[stream].decode(data, { stream: true }));
      return true;
    } catch {
      return false;
    }
  }

  readLine(): Eventual<Uint8Array | null> {
    const toBytes = (line: string | null): Uint8Array => new TextEncoder().encode(line === null ? "" : line.replace(/\n?$/, "\n"));
    return eventually(this.#surroundings.stdin, toBytes, () => null);
  }

  readLibrary(name: string): Eventual<Uint8Array | null> {
    return eventually<Uint8Array, Uint8Array | null>(
      () => this.#surroundings.readLibrary(name),
      (data) => data,
      () => null,
    );
  }

  operate(name: string, ...wires: Wire[]): Eventual<Wire> {
    const fail = (error: unknown): Wire => this.#thrown(error);
    try {
      const [target, ...args] = wires.map((wire) => decode(wire, this.#proxies));
      if (name === "wait") {
        return eventually(
          () => Promise.resolve(target),
          (value) => encode(value, this.#proxies),
          fail,
        );
      }
      const first = wires[0];
      const result = perform(name, target, Array.isArray(first) && first[0] === "js" ? first[1].owner : undefined, args);
      const wire = encode(result, this.#proxies);
      return name === "get" && Array.isArray(wire) && wire[0] === "js" ? ["js", { value: result, owner: target }] : wire;
    } catch (error) {
      return fail(error);
    }
  }

  #thrown(error: unknown): Wire {
    try {
      return ["thrown", encode(error, this.#proxies), String(error)];
    } catch {
      return ["thrown", ["js", { value: error }], "something that cannot be described"];
    }
  }
}

function perform(name: string, target: unknown, owner: unknown, args: unknown[]): unknown {
  const key = args[0] as PropertyKey;
  switch (name) {
    case "get":
      return (target as Properties)[key];
    case "set":
      (target as Properties)[key] = args[1];
      return undefined;
    case "has":
      return key in Object(target);
    case "call":
      return Reflect.apply(target as Callable, owner, args);
    case "construct":
      return Reflect.construct(target as Callable, args);
    case "items":
      return [...(target as Iterable<unknown>)];
    case "same":
      return target === args[0];
    default:
      return `<js ${typeof target === "function" ? `function ${target.name}` : String(target)}>`;
  }
}

function eventually<T, R>(produce: () => MaybePromise<T>, succeed: (value: T) => R, fail: (error: unknown) => R): Eventual<R> {
  try {
    const value = produce();
    if (!(value instanceof Promise)) return succeed(value);
    const result = value.then(succeed).catch(fail);
    return (callback) => void result.then(callback);
  } catch (error) {
    return fail(error);
  }
}
