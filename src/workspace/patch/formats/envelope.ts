import type { FileEdit, ParsedEdits, Hunk, PatchText } from '../edit.js';
import { hunkBody, hunkLines } from './hunk-body.js';
import { isFence } from './names.js';

const SECTION = /^\*\*\* (Add|Update|Delete) File: *(\S.*)/;
const MOVE = /^\*\*\* Move to: *(\S.*)/;
const END_OF_FILE = '*** End of File';

/** Each `@@` starts a hunk, and several in a row narrow its place down. */
function readHunks(body: string[]): Hunk[] {
  const parts = [{ headings: [] as string[], region: [] as string[], atEnd: false }];
  for (const line of body) {
    const part = parts.at(-1);
    if (line.startsWith('@@')) {
      const heading = [line.replace(/^@@(.*@@)?/, '').trim()].filter(Boolean);
      if (part?.region.length === 0) part.headings.push(...heading);
      else parts.push({ headings: heading, region: [], atEnd: false });
    } else if (part && line.trim() === END_OF_FILE) part.atEnd = true;
    else part?.region.push(line);
  }
  return parts
    .map(({ headings, region, atEnd }) => {
      const lines = hunkLines(hunkBody(region));
      return { lines, headings, atEnd: atEnd || (headings.length === 0 && lines.every(({ sign }) => sign === '+')) };
    })
    .filter(({ lines }) => lines.some(({ sign }) => sign !== ' '));
}

/** One file of a `*** Begin Patch` envelope. */
export function readEnvelope({ lines }: PatchText, at: number): ParsedEdits | undefined {
  const [, verb, name] = SECTION.exec(lines[at] ?? '') ?? [];
  if (name === undefined) return undefined;
  const path = name.trim();
  const target = MOVE.exec(lines[at + 1] ?? '')?.[1]?.trim();
  const first = at + (target === undefined ? 1 : 2);
  const isBody = (line = '*** End Patch'): boolean => !SECTION.test(line) && !line.startsWith('*** End Patch');
  let next = first;
  while (isBody(lines[next]) && !isFence(lines[next])) next++;
  const body = lines.slice(first, next);

  let edit: FileEdit;
  if (verb === 'Add') {
    const content = body.slice(0, body.findLastIndex((line) => line && line !== END_OF_FILE) + 1);
    const added = hunkLines(content.map((line) => (line.startsWith('+') ? line : `+${line}`)));
    edit = { path, action: 'create', body: { form: 'hunks', hunks: [{ lines: added, headings: [] }] } };
  } else if (verb === 'Delete') {
    edit = { path, action: 'delete', body: { form: 'hunks', hunks: [] } };
  } else {
    const place =
      target === undefined
        ? { path, action: 'change' as const }
        : { path: target, action: 'rename' as const, from: path };
    edit = { ...place, body: { form: 'hunks', hunks: readHunks(body) } };
  }
  return { edits: [edit], next };
}
