// What the page and its two workers say to each other.

import type { Compiler, Section } from "krait-python";

export type Stream = "stdout" | "stderr";

/** How many characters of output are kept. */
export const mostOutput = 50_000;

export const filename = "main.py";

export interface Job {
  module: WebAssembly.Module;
  source: string;
  /** The passes that are switched off. */
  without: string[];
}

export type ToRunner = ({ type: "run" } & Job) | { type: "reply"; line?: string | null };

export type FromRunner =
  | { type: "write"; stream: Stream; text: string }
  | { type: "ask" }
  | { type: "draw"; picture: ImageBitmap }
  | { type: "done"; seconds: number; failed: boolean };

/** Without a stage, it asks only about the compiler. */
export type ToInspector = Job & { stage?: string };

export interface FromInspector {
  compiler: Compiler;
  sections: Section[];
  error?: string;
}
