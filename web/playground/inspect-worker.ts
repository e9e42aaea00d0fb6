// The worker that lists the compiler's stages, whatever the other one is busy with.
// The later stages need a trial run, which has no input or output and is given nothing of JavaScript's.

import { load, type Program, type Python, PythonError } from "krait-python";
import canvasModule from "./canvas.py";
import { type FromInspector, filename, type ToInspector } from "./messages.js";

const trialMilliseconds = 500;

let python: Promise<Python> | undefined;
let latest: { key: string; program: Program; watched: boolean } | undefined;

self.onmessage = ({ data }: MessageEvent<ToInspector>) => inspect(data).then((answer) => postMessage(answer), reportError);

async function start(module: WebAssembly.Module): Promise<Python> {
  const started = await load({ module, args: [filename], stdout: () => {}, stderr: () => {} });
  await started.writeFile("canvas.py", canvasModule);
  return started;
}

async function inspect({ module, source, without, stage }: ToInspector): Promise<FromInspector> {
  python ??= start(module);
  const py = await python;
  const compiler = await py.compiler();
  if (stage === undefined) return { compiler, sections: [] };

  const key = JSON.stringify([source, compiler.bytecodePasses.map((pass) => without.includes(pass.name))]);
  if (latest?.key !== key) latest = { key, program: await py.program(source, { filename, without }), watched: false };
  try {
    if (!latest.watched && compiler.stages.some(({ name, needsRun }) => needsRun && name === stage)) {
      await trial(py, latest.program, source);
      latest.watched = true;
    }
    return { compiler, sections: await latest.program.show(stage, without) };
  } catch (error) {
    if (!(error instanceof PythonError)) throw error;
    return { compiler, sections: [], error: error.traceback };
  }
}

async function trial(py: Python, program: Program, source: string): Promise<void> {
  // Fetching modules must not use up the time.
  for (const [, name] of source.matchAll(/^(?:import|from) ([\w.]+)/gm)) await py.import(name).catch(() => {});
  await program.watch({ timeout: trialMilliseconds }).catch(() => {}); // what ran before a failure is still worth showing
}
