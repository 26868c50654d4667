// Merges our entry into a host's configuration. Everything else in the file stays as the user wrote it.
import { chmodSync, existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as tomlPatch from '@decimalturn/toml-patch';
import * as jsonc from 'jsonc-parser';
import * as toml from 'smol-toml';
import { UserError } from '../../support/errors.js';
import { realPath } from '../../support/file-system.js';
import { replaceEntry } from '../../workspace/files.js';
import { BOM, decodeFile, encodeFile } from '../../workspace/patch/text-file.js';
import type { Host } from './hosts.js';

const SERVER = 'cppmend';

type ConfigObject = Record<string, unknown>;
type ConfigEntry = [path: string[], value: unknown];

const isTable = (value: unknown): value is ConfigObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** The values of `wanted` that are missing or different in `present`. Keys that the user added to our entry stay. */
function differences(present: unknown, wanted: unknown, path: string[] = []): ConfigEntry[] {
  if (!isTable(wanted) || present === undefined) return isDeepStrictEqual(present, wanted) ? [] : [[path, wanted]];
  if (!isTable(present)) throw new SyntaxError(`${path.join('.') || 'its top level'} is not an object`);
  return Object.entries(wanted).flatMap(([key, value]) => differences(present[key], value, [...path, key]));
}

function mergeJson(text: string, wanted: ConfigObject, eol: string): string {
  const errors: jsonc.ParseError[] = [];
  const present: unknown = jsonc.parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [fault] = errors;
  if (fault) {
    const line = text.slice(0, fault.offset).split('\n').length;
    throw new SyntaxError(`${jsonc.printParseErrorCode(fault.error)} at line ${line}`);
  }
  if (present === undefined)
    return `${text.trim() && text.trimEnd() + eol}${JSON.stringify(wanted, null, 2).replaceAll('\n', eol)}${eol}`;
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const formattingOptions = { insertSpaces: !indent.includes('\t'), tabSize: indent.length, eol };
  // New properties go first. One added last would separate the previous property from the comment at the end of its
  // line.
  const options = { formattingOptions, getInsertionIndex: () => 0 };
  return differences(present, wanted).reduce(
    (merged, [path, value]) => jsonc.applyEdits(merged, jsonc.modify(merged, path, value, options)),
    text,
  );
}

function mergeToml(text: string, wanted: ConfigObject, eol: string): string {
  const settings = differences(toml.parse(text, { integersAsBigInt: 'asNeeded' }), wanted);
  if (settings.length === 0) return text;
  const isNew = settings.every(([path]) => path.length <= 2);
  // A table that is written inline can't be extended by a header.
  const isInline = Object.keys(wanted).some((key) => new RegExp(`^\\s*"?${key}"?\\s*=`, 'm').test(text));
  if (isNew && !isInline)
    return `${text.trim() && text.trimEnd() + eol + eol}${toml.stringify(wanted).trim().replaceAll('\n', eol)}${eol}`;
  const document = tomlPatch.parse(text) as ConfigObject;
  for (const [path, value] of settings) {
    const table = path.slice(0, -1).reduce((outer, key) => outer[key] as ConfigObject, document);
    table[path.at(-1) ?? ''] = value;
  }
  return tomlPatch.patch(text, document);
}

/** A configuration's text with our entry in it. It throws if the text is not in the host's format. */
export function withEntry(text: string, { format, section }: Host, entry: object): string {
  const merge = format === 'toml' ? mergeToml : mergeJson;
  return merge(text, { [section]: { [SERVER]: entry } }, text.includes('\r\n') ? '\r\n' : '\n');
}

/**
 * Replaces a file atomically, following a symbolic link and keeping the permissions. Returns false if the file already
 * had that content.
 */
export function updateFile(file: string, content: Buffer): boolean {
  const exists = existsSync(file);
  if (exists && readFileSync(file).equals(content)) return false;
  mkdirSync(dirname(file), { recursive: true });
  replaceEntry(exists ? realPath(file) : file, (temporary) => {
    // A host's file may hold other servers' keys.
    writeFileSync(temporary, content, { flush: true, mode: exists ? 0o600 : 0o666 });
    if (exists) chmodSync(temporary, statSync(file).mode);
  });
  return true;
}

/** Returns false if the file already had the entry. */
export function writeEntry(file: string, host: Host, entry: object): boolean {
  const { lines, encoding } = decodeFile(existsSync(file) ? readFileSync(file) : Buffer.alloc(0));
  const text = lines.join('');
  const mark = text.startsWith(BOM) ? BOM : '';
  let merged: string;
  try {
    merged = withEntry(text.slice(mark.length), host, entry);
  } catch (error) {
    if (!(error instanceof SyntaxError || error instanceof toml.TomlError)) throw error;
    const place = error instanceof toml.TomlError ? ` at line ${error.line}` : '';
    throw new UserError(
      `${file} was left as it is, because it can't be read: ${error.message.split('\n')[0] ?? ''}${place}.`,
      'Mend it, or leave out --write and add the printed entry yourself.',
    );
  }
  return updateFile(file, encodeFile({ lines: [mark, merged], encoding }));
}
