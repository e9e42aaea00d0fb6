// Builds the playground into site/, from the package in dist/. With --serve, it then serves it on this machine.

import { cpSync, rmSync } from "node:fs";
import { context } from "esbuild";

rmSync("site", { recursive: true, force: true });
for (const asset of ["krait-stages.wasm", "lib", "LICENSES.txt"]) cpSync(`dist/${asset}`, `site/${asset}`, { recursive: true });

const builder = await context({
  entryPoints: ["index.html", "icon.svg", "style.css", "main.ts", "run-worker.ts", "inspect-worker.ts"].map((name) => `playground/${name}`),
  alias: { "krait-python": "./dist/index.js" },
  loader: { ".html": "copy", ".svg": "copy", ".py": "text" },
  outdir: "site",
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
});
await builder.rebuild();

if (process.argv.includes("--serve")) {
  const { port } = await builder.serve({ servedir: "site", host: "127.0.0.1", port: Number(process.env.PORT ?? 8000) });
  console.log(`The playground is at http://127.0.0.1:${port}/`);
} else {
  await builder.dispose();
}
