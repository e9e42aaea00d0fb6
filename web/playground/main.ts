// The playground's page: see docs/web.md.

import type { Compiler, Pass } from "krait-python";
import { byId, element } from "./dom.js";
import { Editor } from "./editor.js";
import { examples } from "./examples.js";
import { Listing } from "./listing.js";
import { Output } from "./output.js";
import { fromFragment, type State, toFragment } from "./share.js";
import { Inspector, Runner } from "./workers.js";

const titles: Record<string, string> = { ast: "AST", ssa: "SSA", asm: "Assembly" };
const stagesBeforePasses = ["tokens", "ast"];
const typingPause = 250;

const status = byId("status");
const output = new Output();
const runner = new Runner(output);
const inspector = new Inspector();
const listing = new Listing((line) => {
  editor.line = line;
});
let typing: ReturnType<typeof setTimeout> | undefined;
const editor: Editor = new Editor(byId("editor"), {
  changed() {
    clearTimeout(typing);
    typing = setTimeout(refresh, typingPause);
  },
  moved: (line) => listing.follow(line),
  run,
});

let compiler: Compiler | undefined;
let tab = "output";
let without = new Set<string>();
let runs = 0;

async function run(): Promise<void> {
  const number = ++runs;
  runner.stop();
  output.clear();
  selectTab("output");
  status.textContent = "Running…";
  byId<HTMLButtonElement>("stop").disabled = false;
  const ending = await runner.run(editor.source, [...without]);
  if (number !== runs) return;
  status.textContent = ending;
  byId<HTMLButtonElement>("stop").disabled = true;
}

function selectTab(name: string): void {
  tab = name;
  const stage = compiler?.stages.find((stage) => stage.name === name);
  for (const button of byId("tabs").querySelectorAll("button")) button.ariaSelected = String(button.name === (stage?.name ?? "output"));
  byId("output").hidden = stage !== undefined;
  byId("stage").hidden = stage === undefined;
  if (stage === undefined) return;
  byId("summary").textContent = `${stage.summary}.`;
  byId("bytecode-passes").hidden = stage.needsRun || stagesBeforePasses.includes(name);
  byId("jit-passes").hidden = !stage.needsRun;
  listing.say(stage.needsRun ? "Watching a short trial run…" : "");
  void refresh();
}

let refreshing = false;
let outdated = false;

/** Brings the listing up to date. Calls that come while it waits are merged into one. */
async function refresh(): Promise<void> {
  outdated = true;
  if (refreshing) return;
  refreshing = true;
  while (outdated && !byId("stage").hidden) {
    outdated = false;
    const { sections, error } = await inspector
      .ask({ source: editor.source, without: [...without], stage: tab })
      .catch((failure: Error) => ({ sections: [], error: failure.message }));
    if (outdated) continue;
    if (error) listing.say(error, "error");
    else if (sections.length > 0) listing.show(sections);
    else listing.say(tab === "passes" ? "No pass changes this program." : "The trial run reached no function or loop.");
  }
  refreshing = false;
}

function addTab(name: string): void {
  const title = titles[name] ?? name[0].toUpperCase() + name.slice(1);
  byId("tabs").append(element("button", { name, role: "tab", onclick: () => selectTab(name) }, title));
}

function addPasses(id: string, passes: Pass[]): void {
  for (const { name, summary } of passes) {
    const box = element("input", { type: "checkbox", name, checked: !without.has(name) });
    box.onchange = () => {
      without[box.checked ? "delete" : "add"](name);
      void refresh();
    };
    byId(id).append(element("label", { title: summary }, box, name));
  }
}

function restore(state: State): void {
  runner.stop();
  output.clear();
  editor.source = state.source;
  without = new Set(state.without);
  for (const box of byId("controls").querySelectorAll("input")) box.checked = !without.has(box.name);
  selectTab(state.tab);
}

function openExample(): void {
  restore({ ...examples[Number(byId<HTMLSelectElement>("examples").value)], without: [] });
}

/** A program from a link does not run until the user asks. */
async function openLink(): Promise<void> {
  if (location.hash === "") return;
  try {
    restore(await fromFragment(location.hash.slice(1)));
    byId<HTMLSelectElement>("examples").value = "";
  } catch {
    output.write("stderr", "This link is damaged, or its program is too long.\n");
  }
}

async function share(): Promise<void> {
  history.replaceState(null, "", `#${await toFragment({ source: editor.source, without: [...without], tab })}`);
  try {
    await navigator.clipboard.writeText(location.href);
    status.textContent = "The link is on your clipboard";
  } catch {
    status.textContent = "The link is in the address bar";
  }
}

byId("examples").append(
  element("option", { value: "", hidden: true }, "Examples"),
  ...examples.map(({ title }, i) => element("option", { value: String(i), selected: i === 0 }, title)),
);
byId("examples").onchange = openExample;
byId("run").onclick = run;
byId("stop").onclick = () => runner.stop();
byId("share").onclick = share;
window.onhashchange = openLink;
addTab("output");
openExample();
await openLink();

try {
  compiler = (await inspector.ask({ source: "", without: [] })).compiler;
  for (const stage of compiler.stages) addTab(stage.name);
  addPasses("bytecode-passes", compiler.bytecodePasses);
  addPasses("jit-passes", compiler.jitPasses);
  selectTab(tab);
  if (runs === 0) status.textContent = "Ready";
} catch (error) {
  status.textContent = `Cannot load Python: ${error}`;
}
