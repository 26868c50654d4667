import { encodeFile, type TextFile } from './text-file.js';

/** One form of a line, such as the line without its spaces. Views are cached by the function's identity. */
export type LineView = (line: string) => string;

/** More arguments than this would overflow the stack. */
const MOST_SPREAD = 10_000;

function replaceItems(list: string[], start: number, end: number, items: string[]): void {
  list.splice(start, end - start, ...items.slice(0, MOST_SPREAD));
  if (items.length <= MOST_SPREAD) return;
  const tail = list.splice(start + MOST_SPREAD);
  for (const item of items.slice(MOST_SPREAD).concat(tail)) list.push(item);
}

function lengthOf(lines: string[], start: number, end: number): number {
  let length = 0;
  for (let at = start; at < end; at++) length += lines[at]?.length ?? 0;
  return length;
}

/** A file that a patch edits many times. An edit decodes and normalizes only the lines that it changes. */
export class TextBuffer implements TextFile {
  readonly lines: string[];
  readonly encoding: TextFile['encoding'];
  readonly #views = new Map<LineView, string[]>();
  readonly #texts = new Map<LineView, string>();

  constructor({ lines, encoding }: TextFile) {
    this.lines = lines;
    this.encoding = encoding;
  }

  view(form: LineView): string[] {
    const lines = this.#views.get(form) ?? this.lines.map(form);
    this.#views.set(form, lines);
    return lines;
  }

  /** The lines of a view, joined. */
  text(form: LineView): string {
    const text = this.#texts.get(form) ?? this.view(form).join('');
    this.#texts.set(form, text);
    return text;
  }

  replace(start: number, end: number, lines: string[]): void {
    replaceItems(this.lines, start, end, lines);
    for (const [form, view] of this.#views) {
      const [text, formed] = [this.#texts.get(form), lines.map(form)];
      if (text !== undefined) {
        const from = lengthOf(view, 0, start);
        this.#texts.set(form, text.slice(0, from) + formed.join('') + text.slice(from + lengthOf(view, start, end)));
      }
      replaceItems(view, start, end, formed);
    }
  }

  bytes(): Buffer {
    return encodeFile(this);
  }
}
