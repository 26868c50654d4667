import { posix } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { UserError } from '../../support/errors.js';
import { type Change, type Content, contentAt, isSameContent } from '../change.js';
import { missingFolders } from '../files.js';
import { checkPath, entryAt, relativePath, resolveEntry, resolveInside } from '../paths.js';
import { gitMode, LINK_MODE, PLAIN_MODE } from '../versions.js';
import { applyBinary } from './binary.js';
import type { EditBody, FileEdit, SpanEdit } from './edit.js';
import { isElision } from './formats/edit-file.js';
import { readPatch } from './formats/read.js';
import { applyHunks } from './hunks.js';
import { applyReplacement } from './replacement.js';
import { applySketch } from './sketch/apply.js';
import { applySpans } from './spans.js';
import { TextBuffer } from './text-buffer.js';
import { decodeFile, isBlank } from './text-file.js';

const SUBMODULE_MODE = 0o160000;

/** A patch's text, or edits that quote text or give its offsets. */
export type PatchRequest = string | ({ file: string; search: string; replace: string } | SpanEdit)[];

export interface Plan {
  changes: Change[];
  warnings: string[];
}

function editText(file: TextBuffer, body: Exclude<EditBody, { form: 'binary' }>): string[] {
  if (body.form === 'hunks') return applyHunks(file, body.hunks);
  if (body.form === 'spans') return applySpans(file, body);
  return body.form === 'sketch' ? applySketch(file, body.lines) : applyReplacement(file, body);
}

/** True for an edit that quotes nothing, and so can make a file that is not there. */
function canCreate(body: EditBody): boolean {
  if (body.form === 'replacement') return isBlank(body.search);
  if (body.form !== 'hunks') return body.form === 'sketch' && !body.lines.some(isElision);
  return (
    body.hunks.length > 0 &&
    body.hunks.every(({ lines, start }) => start === 0 && lines.every(({ sign }) => sign === '+'))
  );
}

/** A file that is being edited is kept as lines, and encoded once at the end. */
interface DraftContent {
  data: Buffer | TextBuffer;
  mode: number;
}

interface DraftFile extends Omit<Change, 'after'> {
  after?: DraftContent;
}

const bytesOf = (data: Buffer | TextBuffer): Buffer => (data instanceof TextBuffer ? data.bytes() : data);
const draftOf = (content: Content | undefined): DraftContent | undefined =>
  content && { data: content.bytes, mode: content.mode };

/** The tree as the edits so far would leave it. Nothing is written. */
class Draft {
  readonly warnings: string[] = [];
  readonly #files = new Map<string, DraftFile>();

  constructor(readonly root: string) {}

  #file(path: string): DraftFile {
    let file = this.#files.get(path);
    if (!file) {
      const before = contentAt(this.root, path);
      file = { path, before, after: draftOf(before) };
      this.#files.set(path, file);
    }
    return file;
  }

  apply({ path, action, from = path, mode, body }: FileEdit): void {
    if (mode === SUBMODULE_MODE) throw new UserError("A submodule's commit can't be patched.", 'Patch its files.');
    // Text is edited through a link. Everything else means the link itself.
    const resolve = action === 'change' && mode !== LINK_MODE ? resolveInside : resolveEntry;
    const [source, target] = [this.#file(resolve(this.root, from)), this.#file(resolve(this.root, path))];
    // Git's copies start from the file as it was before the patch.
    const old = action === 'copy' ? draftOf(source.before) : source.after;
    if (!old && action !== 'create' && !(action === 'change' && canCreate(body))) {
      throw new UserError(`${from === path ? 'The file' : from} does not exist.`, 'Give its path from the root.');
    }
    if (action === 'create' ? old && bytesOf(old.data).length > 0 : source !== target && target.after) {
      throw new UserError('The file exists already.', 'Edit it, or delete it earlier in the same patch.');
    }
    const hasLines = body.form !== 'hunks' || body.hunks.length > 0;
    const data = old && !hasLines ? old.data : this.#edited(path, old, body);
    if (action === 'delete' && hasLines && !decodeFile(bytesOf(data)).lines.every(isBlank)) {
      throw new UserError('The file to delete has lines that the patch does not show.', 'Read it again.');
    }
    if (action === 'rename' && source !== target) {
      source.after = undefined;
      target.from = source.from ?? source.path;
    }
    target.after = action === 'delete' ? undefined : { data, mode: gitMode(mode ?? old?.mode ?? PLAIN_MODE) };
    if (target.after?.mode === LINK_MODE) this.#checkLink(target.path, bytesOf(data).toString());
  }

  #edited(path: string, old: DraftContent | undefined, body: EditBody): Buffer | TextBuffer {
    if (body.form === 'binary') return applyBinary(old && bytesOf(old.data), body);
    const file = old?.data instanceof TextBuffer ? old.data : new TextBuffer(decodeFile(old?.data ?? Buffer.alloc(0)));
    for (const note of editText(file, body)) this.warnings.push(`${path}: ${note}`);
    return file;
  }

  /** A `..` after a name could step back out of another link, so only leading ones are taken. */
  #checkLink(path: string, target: string): void {
    const leads = posix.join(posix.dirname(path), target);
    if (
      posix.isAbsolute(target) ||
      /^\.\.(\/|$)/.test(leads) ||
      target
        .replace(/^(\.\.(\/|$))+/, '')
        .split('/')
        .includes('..')
    ) {
      throw new UserError('The link would lead outside the root.', 'Link to a file inside it.');
    }
    if (leads !== '.') resolveInside(this.root, leads);
  }

  /** A file that was moved to another path is one change: a rename. */
  changes(): Change[] {
    const files = [...this.#files.values()].map(({ after, ...file }) => ({
      ...file,
      after: after && { bytes: bytesOf(after.data), mode: after.mode },
    }));
    const moved = new Set<string>();
    const changes = files.map(({ path, from, before, after }): Change => {
      const source = from === undefined ? undefined : this.#files.get(from);
      if (before || !after || !source?.before || source.after) return { path, before, after };
      moved.add(source.path);
      return { path, from, before: source.before, after };
    });
    for (const { path } of files.filter(({ after }) => after)) this.#checkFolders(path);
    return changes.filter(
      ({ path, from, before, after }) => !moved.has(path) && (from ?? !isSameContent(before, after)),
    );
  }

  #checkFolders(path: string): void {
    const missing = missingFolders(this.root, path);
    const parent = posix.dirname(missing[0] ?? path);
    const file = entryAt(`${this.root}/${parent}`)?.isDirectory()
      ? missing.find((folder) => this.#files.get(folder)?.after)
      : parent;
    if (file !== undefined) throw new UserError(`${path}: ${file} is a file, not a folder.`, 'Choose another path.');
  }
}

function editsOf(root: string, request: PatchRequest, aliases: string[]): FileEdit[] {
  const plain = (path: string): string => relativePath(path, root, ...aliases);
  if (typeof request !== 'string') {
    return request.map(({ file, ...edit }) => ({
      path: plain(file),
      action: 'change',
      body: 'spans' in edit ? { form: 'spans', ...edit } : { form: 'replacement', ...edit, wholeLines: false },
    }));
  }
  function exists(path: string): boolean {
    try {
      return entryAt(`${root}/${checkPath(plain(path))}`)?.isDirectory() === false;
    } catch (error) {
      if (error instanceof UserError) return false;
      throw error;
    }
  }
  // `git diff --no-index` writes the absolute path /x as a/x.
  const named = (path: string): string => plain(!exists(path) && exists(`/${path}`) ? `/${path}` : path);
  return readPatch(request, exists).map((edit) => ({
    ...edit,
    path: named(edit.path),
    from: edit.from && named(edit.from),
  }));
}

const LONGEST_TURN_MS = 20;

/**
 * What a request would change in the tree at `root`. It throws if any part does not apply.
 * `aliases` are other absolute paths by which the request may name that tree.
 */
export async function planPatch(
  root: string,
  request: PatchRequest,
  aliases: string[] = [],
  signal?: AbortSignal,
): Promise<Plan> {
  const draft = new Draft(root);
  const edits = editsOf(root, request, aliases);
  let turnBegan = performance.now();
  for (const [index, edit] of edits.entries()) {
    try {
      draft.apply(edit);
    } catch (error) {
      const which = edits.length > 1 ? ` (edit ${index + 1} of ${edits.length})` : '';
      if (error instanceof UserError) error.message = `${edit.path.slice(0, 300)}${which}: ${error.message}`;
      throw error;
    }
    if (performance.now() - turnBegan < LONGEST_TURN_MS) continue;
    // The server answers other requests meanwhile.
    await setImmediate(undefined, { signal });
    turnBegan = performance.now();
  }
  return { changes: draft.changes(), warnings: draft.warnings };
}
