import { byId, element } from "./dom.js";
import { mostOutput, type Stream } from "./messages.js";

/** The pane with what the program prints, draws and asks. */
export class Output {
  readonly #pane = byId("output");
  readonly #transcript = byId("transcript");
  readonly #line = byId<HTMLInputElement>("line");
  readonly #canvas = byId<HTMLCanvasElement>("canvas");
  #length = 0;
  #scrolling = false;

  clear(): void {
    this.#transcript.replaceChildren();
    this.#length = 0;
    this.#canvas.hidden = true;
  }

  write(stream: Stream | "stdin", text: string): void {
    const last = this.#transcript.lastElementChild;
    if (last?.className === stream) (last.firstChild as Text).appendData(text);
    else this.#transcript.append(element("span", { className: stream }, new Text(text)));
    this.#length += text.length;
    this.#dropOldest();
    if (!this.#scrolling && this.#canvas.hidden) {
      this.#scrolling = true;
      requestAnimationFrame(() => {
        this.#scrolling = false;
        this.#pane.scrollTop = this.#pane.scrollHeight;
      });
    }
  }

  #dropOldest(): void {
    while (this.#length > mostOutput) {
      const first = this.#transcript.firstElementChild as Element;
      const text = first.firstChild as Text;
      const dropped = Math.min(text.length, this.#length - mostOutput);
      text.deleteData(0, dropped);
      if (text.length === 0) first.remove();
      this.#length -= dropped;
    }
  }

  /** Shows a field, and gives what is typed there, or null for Ctrl+D. */
  ask(): Promise<string | null> {
    const field = this.#line;
    field.value = "";
    field.hidden = false;
    field.focus();
    return new Promise((resolve) => {
      field.onkeydown = (event) => {
        const ends = event.ctrlKey && event.key === "d";
        if (event.isComposing || (event.key !== "Enter" && !ends)) return;
        event.preventDefault();
        this.stopAsking();
        this.write("stdin", ends ? "\n" : `${field.value}\n`);
        resolve(ends ? null : field.value);
      };
    });
  }

  stopAsking(): void {
    this.#line.hidden = true;
  }

  /** Shows a picture, and settles when it is time for the next. */
  draw(picture: ImageBitmap): Promise<unknown> {
    Object.assign(this.#canvas, { width: picture.width, height: picture.height, hidden: false });
    this.#canvas.getContext("bitmaprenderer")?.transferFromImageBitmap(picture);
    return new Promise(requestAnimationFrame);
  }
}
