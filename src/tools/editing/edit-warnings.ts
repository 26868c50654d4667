import { posix } from 'node:path';
import { decodeText } from '../../support/text.js';
import { originOf } from '../../cpp/origin.js';
import { isCode, stemOf } from '../../workspace/file-kinds.js';
import { newSyntaxErrors } from '../../verify/syntax.js';
import type { Change } from '../../workspace/change.js';
import { tryReadInside } from '../../workspace/files.js';
import { readableHunks } from '../../workspace/patch/diff.js';
import { isElision } from '../../workspace/patch/formats/edit-file.js';
import { withoutSpaces } from '../../workspace/patch/matching.js';
import { copyAt, type WorkspaceContext, type Tree, treeToRead } from '../../workspace/workspaces.js';

const MOST_SOURCES_READ = 2000;
const NAMED_SOURCES = 3;
const TEMPLATE = /\.(in|am|ac|cmake|meson|yy?|ll?|ypp|lpp|re|rl|proto|fbs)$/i;
const HEAD_CHARACTERS = 3000;

const signed = (change: Change, context: number, signs: RegExp): string[] =>
  readableHunks(change, context)
    .flatMap(({ lines }) => lines)
    .flatMap((line) => (signs.test(line) ? line.slice(1) : []));

/**
 * Guesses a generated file's sources: the files that hold most of the edited lines, as the parts of an amalgamation do.
 * Failing that, the files that its name or its first lines point to.
 */
async function sourcesOf(tree: Tree, change: Change, text: string): Promise<string[]> {
  const others = (await tree.list()).map(({ path }) => path).filter((path) => path !== change.path);
  const mentioned = new Set(text.match(/[\w.+-]+/g));
  const isMentioned = (path: string): boolean => mentioned.has(posix.basename(path));
  const quoted = signed(change, 3, /^[- ]/)
    .map(withoutSpaces)
    .filter((line) => /\w/.test(line));
  const parts = others
    .filter((path) => isCode(path))
    .sort((a, b) => Number(isMentioned(b)) - Number(isMentioned(a)))
    .slice(0, MOST_SOURCES_READ)
    .flatMap((path) => {
      const own = decodeText(tryReadInside(tree.folder, path) ?? new Uint8Array());
      const lines = new Set(own.split('\n').map(withoutSpaces));
      return originOf(path, own) === 'generated' ? [] : { path, held: quoted.filter((line) => lines.has(line)).length };
    });
  const most = Math.max(quoted.length / 3, 1, ...parts.map(({ held }) => held));
  const holders = parts.filter(({ held }) => held === most).map(({ path }) => path);
  if (holders.length > 0) return holders;
  const head = new Set(text.slice(0, HEAD_CHARACTERS).match(/[\w.+-]*\w\.\w+/g));
  return others.filter(
    (path) => head.has(posix.basename(path)) || (TEMPLATE.test(path) && stemOf(path) === stemOf(change.path)),
  );
}

async function generatedFileWarnings(place: WorkspaceContext, changes: Change[]): Promise<string[]> {
  const warnings = [];
  for (const change of changes) {
    const text = change.before && change.after && decodeText(change.before.bytes);
    if (!text || originOf(change.path, text) !== 'generated') continue;
    // A dry run makes no workspace.
    const tree = await treeToRead(
      place.workspace === undefined || copyAt(place).exists ? place : { project: place.project },
    );
    const sources = await sourcesOf(tree, change, text);
    if (changes.some(({ path }) => sources.includes(path))) continue;
    const origin = sources.length > 0 ? ` from ${sources.slice(0, NAMED_SOURCES).join(', ')}` : '';
    warnings.push(`${change.path} is generated${origin}. Edit its source, or the next generation undoes this edit.`);
  }
  return warnings;
}

/** What a patch did that its author is unlikely to have meant. */
export async function reviewChanges(place: WorkspaceContext, changes: Change[]): Promise<string[]> {
  const elided = changes.flatMap((change) => {
    const comment = change.before && signed(change, 0, /^\+/).find((line) => /\w/.test(line) && isElision(line));
    return comment
      ? `${change.path}: "${comment.trim()}" was written to the file literally. It does not stand for code that you left out.`
      : [];
  });
  return [...(await newSyntaxErrors(changes)), ...(await generatedFileWarnings(place, changes)), ...elided];
}
