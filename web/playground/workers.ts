// The page's side of its two workers.

import { compile } from "krait-python";
import type { FromInspector, FromRunner, ToInspector, ToRunner } from "./messages.js";
import type { Output } from "./output.js";

const module = compile({ stages: true });

function startWorker(script: string): Worker {
  return new Worker(new URL(script, import.meta.url), { type: "module" });
}

export class Runner {
  readonly #output: Output;
  #worker = startWorker("run-worker.js");
  #finish?: (status: string) => void;

  constructor(output: Output) {
    this.#output = output;
  }

  /** Runs a program, and says how it ended. */
  run(source: string, without: string[]): Promise<string> {
    const worker = this.#worker;
    const send = (message: ToRunner): void => worker.postMessage(message);
    return new Promise((resolve) => {
      this.#finish = (status) => {
        this.#finish = undefined;
        this.#output.stopAsking();
        resolve(status);
      };
      worker.onerror = (event) => this.stop(`Python has crashed: ${event.message}`);
      worker.onmessage = async ({ data }: MessageEvent<FromRunner>) => {
        if (data.type === "write") {
          this.#output.write(data.stream, data.text);
        } else if (data.type === "ask") {
          send({ type: "reply", line: await this.#output.ask() });
        } else if (data.type === "draw") {
          await this.#output.draw(data.picture);
          send({ type: "reply" });
        } else {
          this.#finish?.(`${data.failed ? "Failed after" : "Finished in"} ${data.seconds.toFixed(2)} s`);
        }
      };
      module.then(
        (module) => send({ type: "run", module, source, without }),
        (error) => this.stop(`Cannot load Python: ${error}`),
      );
    });
  }

  stop(status = "Stopped"): void {
    if (!this.#finish) return;
    this.#worker.onmessage = null;
    this.#worker.terminate();
    this.#worker = startWorker("run-worker.js");
    this.#finish(status);
  }
}

// A trial run cannot be stopped in the middle of one native operation, such as 10 ** 10 ** 9.
const patienceMilliseconds = 20_000;

/** It takes one question at a time. */
export class Inspector {
  #worker = startWorker("inspect-worker.js");

  async ask(question: Omit<ToInspector, "module">): Promise<FromInspector> {
    this.#worker.postMessage({ ...question, module: await module } satisfies ToInspector);
    let timer: ReturnType<typeof setTimeout> | undefined;
    try {
      return await new Promise((resolve, reject) => {
        timer = setTimeout(reject, patienceMilliseconds, new Error("This program takes too long to look into."));
        this.#worker.onmessage = ({ data }) => resolve(data);
        this.#worker.onerror = (event) => reject(new Error(event.message));
      });
    } catch (error) {
      this.#worker.terminate();
      this.#worker = startWorker("inspect-worker.js");
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }
}
