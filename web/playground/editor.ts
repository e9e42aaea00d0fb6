import { indentWithTab } from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import { HighlightStyle, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { Prec } from "@codemirror/state";
import { keymap } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { basicSetup, EditorView } from "codemirror";

// The colours are the page's, which follow the system's light or dark setting.
const colours = HighlightStyle.define([
  { tag: tags.keyword, color: "var(--keyword)" },
  { tag: [tags.function(tags.definition(tags.variableName)), tags.function(tags.variableName), tags.className], color: "var(--name)" },
  { tag: tags.string, color: "var(--string)" },
  { tag: [tags.number, tags.bool, tags.null], color: "var(--number)" },
  { tag: tags.comment, color: "var(--faint)", fontStyle: "italic" },
]);

const theme = EditorView.theme({
  "&": { height: "100%", fontSize: "13px" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.6" },
  ".cm-content": { padding: "12px 0" },
  ".cm-cursor": { borderColor: "var(--text)" },
  ".cm-gutters": { border: "none", background: "var(--page)", color: "var(--faint)" },
  ".cm-activeLine, .cm-activeLineGutter": { background: "var(--here)" },
  ".cm-selectionBackground, &.cm-focused > .cm-scroller > .cm-selectionLayer .cm-selectionBackground": { background: "#6ea8fe44" },
  ".cm-tooltip, .cm-panels": { background: "var(--panel)", color: "var(--text)", borderColor: "var(--rule)" },
});

export interface EditorEvents {
  changed(): void;
  moved(line: number): void;
  run(): void;
}

export class Editor {
  readonly #view: EditorView;

  constructor(parent: HTMLElement, events: EditorEvents) {
    const run = (): boolean => {
      events.run();
      return true;
    };
    this.#view = new EditorView({
      parent,
      extensions: [
        basicSetup,
        python(),
        EditorView.lineWrapping,
        indentUnit.of("    "),
        syntaxHighlighting(colours),
        theme,
        Prec.high(keymap.of([{ key: "Mod-Enter", run }, indentWithTab])),
        EditorView.contentAttributes.of({ "aria-label": "Python source" }),
        EditorView.updateListener.of((update) => {
          if (update.docChanged) events.changed();
          if (update.docChanged || update.selectionSet) events.moved(this.line);
        }),
      ],
    });
  }

  get source(): string {
    return this.#view.state.doc.toString();
  }

  set source(text: string) {
    this.#view.dispatch({
      changes: { from: 0, to: this.#view.state.doc.length, insert: text },
      selection: { anchor: 0 },
      scrollIntoView: true,
    });
  }

  /** The line of the cursor. */
  get line(): number {
    const { doc, selection } = this.#view.state;
    return doc.lineAt(selection.main.head).number;
  }

  set line(number: number) {
    const { doc } = this.#view.state;
    this.#view.dispatch({ selection: { anchor: doc.line(Math.min(number, doc.lines)).from }, scrollIntoView: true });
  }
}
