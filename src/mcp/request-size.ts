import { Transform } from 'node:stream';

/** Room for the longest patch that ApplyPatch takes, even where JSON spends six bytes on each character. */
export const MAX_REQUEST_BYTES = 128 * 1024 * 1024;

export const REQUEST_TOO_LARGE = `The request is larger than ${MAX_REQUEST_BYTES >> 20} MB, and was not read. Send it in several smaller calls.`;

const NEWLINE = 0x0a;
const EDGE_BYTES = 1024;
const ID = String.raw`"id"\s*:\s*(-?\d+|"[^"\\]*")`;

/** A request's id stands either before its parameters or after them. */
function idOf(head: string, tail: string): string | number | null {
  const found =
    new RegExp(String.raw`^\s*\{[^{]*?${ID}`).exec(head) ?? new RegExp(String.raw`${ID}[^{}]*\}\s*$`).exec(tail);
  const id = found?.[1];
  if (id === undefined) return null;
  return id.startsWith('"') ? id.slice(1, -1) : Number(id);
}

/** Passes whole lines on. A line that is too long is not kept in memory, and `refuse` gets its request's id. */
export function limitLines(refuse: (id: string | number | null) => void, maxBytes = MAX_REQUEST_BYTES): Transform {
  let parts: Buffer[] = [];
  let length = 0;
  let head: string | undefined;
  function add(part: Buffer): void {
    parts.push(part);
    length += part.length;
    if (length <= maxBytes) return;
    head ??= Buffer.concat(parts, EDGE_BYTES).toString();
    parts = [Buffer.concat(parts.slice(-2)).subarray(-EDGE_BYTES)];
  }
  return new Transform({
    // Each line stays a chunk of its own, so the reader never holds more than the limit.
    readableObjectMode: true,
    transform(chunk: Buffer, _, done) {
      let from = 0;
      for (let end; (end = chunk.indexOf(NEWLINE, from) + 1) > 0; from = end) {
        add(chunk.subarray(from, end));
        if (head === undefined) this.push(Buffer.concat(parts));
        else refuse(idOf(head, Buffer.concat(parts).toString()));
        [parts, length, head] = [[], 0, undefined];
      }
      add(chunk.subarray(from));
      done();
    },
  });
}
