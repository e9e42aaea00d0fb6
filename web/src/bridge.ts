// Requests to Go, and the JavaScript objects that stand for Python's.

import type { Exports, MaybePromise } from "./embedder.js";
import { decode, encode, type Proxies, type Wire } from "./wire.js";

/** A Python object that has no JavaScript counterpart. It needs no releasing. */
export interface PythonObject {
  /** Returns an attribute. */
  get<T = unknown>(name: string): Promise<T>;
  /** Returns `str(object)`. */
  str(): Promise<string>;
}

/** A Python callable. It returns its result at once, or a promise of it if Python has to wait. */
export interface PythonFunction<R = unknown> extends PythonObject {
  (...args: unknown[]): MaybePromise<R>;
  /** Calls it with keyword arguments, or within a time. */
  invoke(args: unknown[], options?: RunOptions & { keywords?: Record<string, unknown> }): Promise<R>;
}

export interface RunOptions {
  /** Milliseconds after which Python is stopped, with a PythonError. No `except` clause can prevent that. */
  timeout?: number;
}

/** A Python exception. Its `cause` is the exception object, or what JavaScript threw if Python did not catch that. */
export class PythonError extends Error {
  override readonly name = "PythonError";
  /** The name of the exception's class. */
  readonly type: string;
  /** The text that Python prints for it. */
  readonly traceback: string;

  constructor(type: string, message: string, traceback: string, cause: unknown) {
    super(message ? `${type}: ${message}` : type, { cause });
    this.type = type;
    this.traceback = traceback;
  }
}

// Each call between the languages takes some of the engine's stack, and Go would not survive its overflow.
const maxNestedRequests = 100;

export class Bridge implements Proxies {
  readonly #exports: () => Exports;
  readonly #ids = new WeakMap<object, number>();
  readonly #proxies = new Map<number, WeakRef<object>>();
  readonly #dropped = new FinalizationRegistry<number>((id) => {
    if (this.#proxies.get(id)?.deref() === undefined && this.#proxies.delete(id)) this.#exports().release(id);
  });
  #nested = 0;
  #crash?: Error; // after which Go would never answer

  constructor(exports: () => Exports) {
    this.#exports = exports;
  }

  /** Calls a function of cmd/krait-js/requests.go. */
  async request<T>(name: string, args: unknown[], options?: RunOptions): Promise<T> {
    return this.#start<T>(name, args, options);
  }

  #start<T>(name: string, args: unknown[], { timeout = 0 }: RunOptions = {}): MaybePromise<T> {
    if (this.#crash) throw this.#crash;
    if (this.#nested >= maxNestedRequests) {
      throw new RangeError(`JavaScript and Python call each other more than ${maxNestedRequests} deep`);
    }
    const wires = args.map((arg) => encode(arg, this));
    let outcome: (() => T) | undefined;
    let wake = (): void => {};
    this.#nested++;
    try {
      this.#exports().request([name, ...wires], Number(timeout), (wire: Wire, ...exception) => {
        const result = decode(wire, this);
        outcome = () => {
          if (exception.length === 0) return result as T;
          throw new PythonError(...exception, result);
        };
        wake();
      });
    } catch (error) {
      this.#crash = new Error("Krait has crashed", { cause: error });
      throw this.#crash;
    } finally {
      this.#nested--;
    }
    if (outcome) return outcome();
    return new Promise<void>((resolve) => {
      wake = resolve;
    }).then(() => (outcome as () => T)());
  }

  idOf(value: unknown): number | undefined {
    return this.#ids.get((value instanceof PythonError ? value.cause : value) as object);
  }

  proxyFor(id: number, callable: boolean): object {
    const known = this.#proxies.get(id)?.deref();
    if (known) return known;
    const proxy = callable ? this.#newFunction() : this.#withMethods(new Opaque());
    this.#ids.set(proxy, id);
    this.#proxies.set(id, new WeakRef(proxy));
    this.#dropped.register(proxy, id);
    return proxy;
  }

  #withMethods<T extends object>(proxy: T): T & PythonObject {
    return Object.assign(proxy, {
      get: <R>(name: string) => this.request<R>("get_attribute", [proxy, name]),
      str: () => this.request<string>("to_str", [proxy]),
    });
  }

  #newFunction(): PythonFunction {
    const call = (...args: unknown[]): unknown => this.#start("call", [call, {}, ...args]);
    const invoke: PythonFunction["invoke"] = (args, options) =>
      this.request("call", [call, new Map(Object.entries(options?.keywords ?? {})), ...args], options);
    return Object.assign(this.#withMethods(call), { invoke });
  }
}

class Opaque {
  get [Symbol.toStringTag](): string {
    return "PythonObject";
  }
}
