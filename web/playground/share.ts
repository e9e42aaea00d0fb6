// A link holds the whole state in its fragment, which no server sees.

export interface State {
  source: string;
  without: string[];
  tab: string;
}

const mostCharacters = 1_000_000;

export async function toFragment(state: State): Promise<string> {
  const packed = new Blob([JSON.stringify(state)]).stream().pipeThrough(new CompressionStream("deflate-raw"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

/** Rejects a fragment that is damaged or too large. */
export async function fromFragment(fragment: string): Promise<State> {
  const bytes = Uint8Array.from(atob(decodeURIComponent(fragment)), (character) => character.charCodeAt(0));
  const reader = new Blob([bytes])
    .stream()
    .pipeThrough(new DecompressionStream("deflate-raw"))
    .pipeThrough(new TextDecoderStream())
    .getReader();
  let text = "";
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    text += piece.value;
    if (text.length > mostCharacters) throw new RangeError("the program is too long");
  }
  const { source, without, tab } = JSON.parse(text);
  return { source: String(source), without: Array.from(without, String), tab: String(tab) };
}
