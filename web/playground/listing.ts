import type { Row, Section } from "krait-python";
import { byId, element } from "./dom.js";

const mostRows = 10_000;

/** The rows of one stage, tied to the lines of the source. */
export class Listing {
  readonly #pane = byId("listing");
  #line = 0;

  constructor(goToLine: (line: number) => void) {
    this.#pane.onclick = ({ target }) => {
      const line = Number((target as Element).closest<HTMLElement>(".row")?.dataset.line);
      if (line > 0 && getSelection()?.isCollapsed) goToLine(line);
    };
  }

  say(text: string, className = ""): void {
    this.#pane.replaceChildren(element("p", { className }, text));
  }

  show(sections: Section[]): void {
    const content = element("div", {});
    let room = mostRows;
    for (const section of sections) {
      const rows = (section.rows ?? []).slice(0, room);
      const labelWidth = Math.max(0, ...rows.map((row) => row.label.length));
      const opWidth = rows.some((row) => row.depth > 0) ? 0 : Math.max(0, ...rows.map((row) => row.op.length));
      content.append(element("h2", {}, section.title), ...rows.map((row) => render(row, labelWidth, opWidth)));
      room -= rows.length;
      if (room === 0) {
        content.append(element("p", {}, `Only the first ${mostRows} rows are shown.`));
        break;
      }
    }
    this.#pane.replaceChildren(content);
    this.#mark();
  }

  /** Highlights the rows of a line, and scrolls to them if none is in sight. */
  follow(line: number): void {
    this.#line = line;
    const rows = this.#mark();
    const { top, bottom } = this.#pane.getBoundingClientRect();
    const inSight = (row: Element): boolean => row.getBoundingClientRect().top >= top && row.getBoundingClientRect().bottom <= bottom;
    if (rows.length > 0 && !rows.some(inSight)) {
      this.#pane.scrollTop += rows[0].getBoundingClientRect().top - top - (bottom - top) / 4;
    }
  }

  #mark(): Element[] {
    for (const row of this.#pane.querySelectorAll(".here")) row.classList.remove("here");
    const rows = [...this.#pane.querySelectorAll(`[data-line="${this.#line}"]`)];
    for (const row of rows) row.classList.add("here");
    return rows;
  }
}

function render(row: Row, labelWidth: number, opWidth: number): HTMLElement {
  const span = (className: string, text: string): HTMLElement => element("span", { className }, text);
  const rendered = element(
    "div",
    { className: "row" },
    span("line", String(row.line || "").padStart(4)),
    ` ${row.change || " "}`,
    span("label", `${row.label.padStart(labelWidth)} ${"  ".repeat(row.depth)}`),
    span("op", row.op.padEnd(opWidth)),
    ` ${row.text}`,
    span("note", row.note && `  ${row.note}`),
  );
  Object.assign(rendered.dataset, { line: row.line, change: row.change });
  return rendered;
}
