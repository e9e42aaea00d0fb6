// Values as they cross between JavaScript and Go. The other side is cmd/krait-js/wire.go.

export type Wire =
  | null
  | boolean
  | number
  | string
  | ["int", hexadecimal: string]
  | ["bytes", Uint8Array]
  | ["list" | "set" | "dict", ...Wire[]] // a dict's keys and values alternate
  | ["python", id: number, callable?: boolean]
  | ["js", Reference]
  | ["thrown", value: Wire, description: string];

/** A JavaScript value that Python holds. A method remembers the object that it came from. */
export interface Reference {
  value: unknown;
  owner?: unknown;
}

/** Keeps a value from being copied. */
export class ByReference implements Reference {
  constructor(readonly value: unknown) {}
}

/** The objects that stand for Python's. */
export interface Proxies {
  idOf(value: unknown): number | undefined;
  proxyFor(id: number, callable: boolean): unknown;
}

const maxNesting = 200;

export function encode(value: unknown, proxies: Proxies, nesting = 0): Wire {
  if (nesting > maxNesting) {
    throw new RangeError(`a value for Python contains itself or nests more than ${maxNesting} deep`);
  }
  const each = (items: Iterable<unknown>): Wire[] => Array.from(items, (item) => encode(item, proxies, nesting + 1));
  if (value === null || value === undefined) return null;
  if (typeof value === "boolean" || typeof value === "number" || typeof value === "string") return value;
  if (typeof value === "bigint") return ["int", value.toString(16)];
  if (value instanceof ByReference) return ["js", value];
  if (value instanceof Uint8Array) return ["bytes", value];
  if (Array.isArray(value)) return ["list", ...each(value)];
  if (value instanceof Set) return ["set", ...each(value)];
  if (value instanceof Map) return ["dict", ...each([...value].flat())];
  const id = proxies.idOf(value);
  if (id !== undefined) return ["python", id];
  if (isRecord(value)) return ["dict", ...each(Object.entries(value).flat())];
  return ["js", { value }];
}

/** Reports whether a value is a plain object without methods. */
function isRecord(value: unknown): value is Record<string, unknown> {
  return (
    Object.prototype.toString.call(value) === "[object Object]" &&
    [Object.prototype, null].includes(Object.getPrototypeOf(value)) &&
    Object.values(value as object).every((property) => typeof property !== "function")
  );
}

export function decode(wire: Wire, proxies: Proxies): unknown {
  if (!Array.isArray(wire)) return wire;
  const items = (): unknown[] => wire.slice(1).map((item) => decode(item as Wire, proxies));
  switch (wire[0]) {
    case "int":
      return wire[1].startsWith("-") ? -BigInt(`0x${wire[1].slice(1)}`) : BigInt(`0x${wire[1]}`);
    case "bytes":
      return wire[1];
    case "list":
      return items();
    case "set":
      return new Set(items());
    case "dict":
      return toMapping(items());
    case "python":
      return proxies.proxyFor(wire[1], wire[2] === true);
    case "js":
      return wire[1].value;
    case "thrown":
      throw decode(wire[1], proxies);
  }
}

function toMapping(keysAndValues: unknown[]): Map<unknown, unknown> | Record<string, unknown> {
  const entries: [unknown, unknown][] = [];
  for (let i = 0; i < keysAndValues.length; i += 2) entries.push([keysAndValues[i], keysAndValues[i + 1]]);
  return entries.every(([key]) => typeof key === "string") ? Object.fromEntries(entries) : new Map(entries);
}
