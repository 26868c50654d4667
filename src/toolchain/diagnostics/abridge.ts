/** Results are measured as JSON, in which a control character takes up to six characters. */
const sizeOf = (text: string): number => JSON.stringify(text).length - 2;

/** The longest start of `text` that fits, ending with a line where it can. */
export function headOf(text: string, characters: number): string {
  let head = text.slice(0, characters);
  while (sizeOf(head) > characters) head = head.slice(0, Math.floor(head.length * 0.9));
  if (head.length === text.length) return head;
  const lines = head.lastIndexOf('\n') + 1;
  return lines > head.length / 2 ? head.slice(0, lines) : head.replace(/\p{Surrogate}$/u, '');
}

function tailOf(text: string, characters: number): string {
  let tail = text.slice(-characters);
  while (sizeOf(tail) > characters) tail = tail.slice(Math.ceil(tail.length * 0.1));
  const partial = tail.indexOf('\n') + 1;
  return partial > 0 && partial < tail.length / 2 ? tail.slice(partial) : tail.replace(/^\p{Surrogate}/u, '');
}

const NOTICE_CHARACTERS = 50;

/** The start and the end of a text that is too long, with a notice between them. */
export function abridge(text: string, characters: number): string {
  if (text.length <= characters && sizeOf(text) <= characters) return text;
  const half = Math.floor((characters - NOTICE_CHARACTERS) / 2);
  const [head, tail] = [headOf(text, half), tailOf(text, half)];
  const notice = `[… ${text.length - head.length - tail.length} characters left out …]`;
  return `${head}${head.endsWith('\n') ? '' : '\n'}${notice}\n${tail}`;
}

/** Shortens a line by cutting out its middle, since a message about templates ends with the types that matter. */
export function clip(line: string, characters: number): string {
  if (line.length <= characters) return line;
  const tail = Math.floor(characters / 3);
  return `${line.slice(0, characters - tail - 1)}…${line.slice(-tail)}`.replace(/\p{Surrogate}/gu, '');
}
