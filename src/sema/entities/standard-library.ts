import { readFileSync } from 'node:fs';
import type { FileFacts } from '../../cpp/facts.js';
import { mentionedNames } from '../../cpp/ast/mentions.js';

/** The name of the model's source file, which no file can have. */
export const STANDARD_LIBRARY = '/standard-library';

let model: { facts: FileFacts; keys: Set<string> } | undefined;

/** A checkout holds no standard headers. `grammars/standard-library/` stands in for them, and the build parses it. */
export function standardLibrary(): NonNullable<typeof model> {
  if (!model) {
    const facts = JSON.parse(readFileSync(new URL('standard-library.json', import.meta.url), 'utf8')) as FileFacts;
    model = { facts, keys: new Set(mentionedNames(facts)) };
  }
  return model;
}
