// The worker that runs programs. The page stops one by ending the worker.

import { load, type Python, PythonError, type PythonFunction } from "krait-python";
import canvasModule from "./canvas.py";
import { type FromRunner, filename, type Job, mostOutput, type Stream, type ToRunner } from "./messages.js";

let python: Promise<Python> | undefined;
let onReply = (_line: string | null): void => {};

self.onmessage = ({ data }: MessageEvent<ToRunner>) => {
  if (data.type === "run") run(data).catch(reportError);
  else onReply(data.line ?? null);
};

function post(message: FromRunner): void {
  flush();
  postMessage(message, { transfer: message.type === "draw" ? [message.picture] : [] });
}

function request(message: FromRunner): Promise<string | null> {
  post(message);
  return new Promise((resolve) => {
    onReply = resolve;
  });
}

// A program that prints without end must not flood the page. After a burst of messages, they are rationed.
const burst = 500;
const millisecondsPerMessage = 30;
let held: { stream: Stream; text: string }[] = [];
let nextAllowed = -Infinity;

function write(stream: Stream, text: string): void {
  const last = held.at(-1);
  if (last?.stream === stream) last.text += text;
  else held.push({ stream, text });
  const now = performance.now();
  if (now < nextAllowed) return;
  nextAllowed = Math.max(nextAllowed, now - burst * millisecondsPerMessage) + millisecondsPerMessage * Math.min(held.length, burst);
  flush();
}

function flush(): void {
  for (const { stream, text } of held.slice(-burst)) postMessage({ type: "write", stream, text: text.slice(-mostOutput) });
  held = [];
}

setInterval(flush, millisecondsPerMessage); // for when Python sleeps

async function start(module: WebAssembly.Module): Promise<Python> {
  const started = await load({
    module,
    args: [filename],
    stdin: () => request({ type: "ask" }),
    stdout: (text) => write("stdout", text),
    stderr: (text) => write("stderr", text),
  });
  const canvas = new OffscreenCanvas(1, 1);
  await started.writeFile("canvas.py", canvasModule);
  await started.register("_page", {
    context: (width: number, height: number) => Object.assign(canvas, { width, height }).getContext("2d"),
    draw: async () => request({ type: "draw", picture: await createImageBitmap(canvas) }),
  });
  return started;
}

async function run({ module, source, without }: Job): Promise<void> {
  python ??= start(module);
  nextAllowed = -Infinity;
  const py = await python;
  await py.writeFile(filename, source);
  const program = await py.program(source, { filename, without });
  const began = performance.now();
  const error = await program.run().then(undefined, (thrown: unknown) => thrown);
  const seconds = (performance.now() - began) / 1000;
  const failed = error !== undefined && !(error instanceof PythonError && error.type === "SystemExit");
  if (failed) write("stderr", await describe(py, error));
  post({ type: "done", seconds, failed });
}

/** The library's tracebacks have carets and suggestions, at the cost of fetching some modules. */
async function describe(py: Python, error: unknown): Promise<string> {
  if (!(error instanceof PythonError)) return `${error}\n`;
  try {
    const format = await (await py.import("traceback")).get<PythonFunction<string[]>>("format_exception");
    return (await format(error)).join("");
  } catch {
    return error.traceback;
  }
}
