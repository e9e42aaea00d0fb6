// Reading the package's own files, which lie beside it on a disk or a server.

import type { MaybePromise } from "./embedder.js";

export type ReadAsset = (name: string) => MaybePromise<Uint8Array>;

/** Files on a disk are read at once, so that Python need not wait for them. */
export async function assetReader(folder: URL): Promise<ReadAsset> {
  if (folder.protocol !== "file:") {
    return async (name) => new Uint8Array(await (await fetchAsset(folder, name)).arrayBuffer());
  }
  const specifier = "node:fs"; // not a literal, which a bundler for browsers would try to resolve
  const { readFileSync }: typeof import("node:fs") = await import(/* @vite-ignore */ /* webpackIgnore: true */ specifier);
  return (name) => readFileSync(new URL(name, folder));
}

export async function compileModule(folder: URL, name: string): Promise<WebAssembly.Module> {
  if (folder.protocol !== "file:") return WebAssembly.compileStreaming(fetchAsset(folder, name));
  const read = await assetReader(folder);
  return WebAssembly.compile((await read(name)) as Uint8Array<ArrayBuffer>);
}

async function fetchAsset(folder: URL, name: string): Promise<Response> {
  const response = await fetch(new URL(name, folder));
  if (!response.ok) throw new Error(`cannot fetch ${response.url}: ${response.status} ${response.statusText}`);
  return response;
}
