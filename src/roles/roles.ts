// Reads `agents/`, for the orchestrator and for the MCP prompts.
import { readFileSync } from 'node:fs';
import Mustache from 'mustache';
import { parse } from 'yaml';
import { z } from 'zod';
import { UserError } from '../support/errors.js';
import { packageFile } from '../support/folders.js';
import { decodeText } from '../support/text.js';

/** The `_meta` key by which a `tools/list` request asks for each tool's details, and under which it gets them. */
export const DETAILS_KEY = 'cppmend/details';

export type RoleName =
  'reproducer' | 'localizer' | 'patch' | 'one-shot' | 'shell' | 'selector' | 'pull-request' | 'procedure' | 'skill';

const frontMatter = z.object({
  title: z.string(),
  description: z.string(),
  /** The MCP tools that the role is offered. */
  tools: z.array(z.string()).default([]),
  turns: z.int().min(1).default(1),
});

export interface Role extends z.output<typeof frontMatter> {
  name: RoleName;
  /** The standing instructions, which are the same for every issue. */
  instructions: string;
  /** What follows the heading `# Task`. */
  task: string;
}

const agentFile = (name: string): string =>
  decodeText(readFileSync(packageFile(`agents/${name}`))).replaceAll('\r\n', '\n');

export function loadRole(name: RoleName): Role {
  const [, head, instructions, task] = /^---\n(.*?)\n---\n(.*?)^# Task\n(.*)/ms.exec(agentFile(`${name}.md`)) ?? [];
  if (head === undefined || instructions === undefined || task === undefined)
    throw new UserError(
      `agents/${name}.md lacks its front matter or its "# Task" heading.`,
      'Restore it, or install cppmend again.',
    );
  return { name, ...frontMatter.parse(parse(head)), instructions, task };
}

/** Fills a template for a model to read. Values go in as they are; `{{> name}}` is `agents/parts/name.md`. */
export function fill(template: string, values: object): string {
  return Mustache.render(template, values, (part) => agentFile(`parts/${part}.md`), { escape: String }).trim();
}

let notices: Record<string, string> | undefined;

/** One of the short texts in `agents/notices.yaml`. */
export function promptNotice(name: string, values: object = {}): string {
  notices ??= z.record(z.string(), z.string()).parse(parse(agentFile('notices.yaml')));
  const template = notices[name];
  if (template === undefined)
    throw new UserError(`agents/notices.yaml has no "${name}".`, 'Restore it, or install cppmend again.');
  return fill(template, values);
}

let meanings: Record<string, Record<string, string>> | undefined;

/** What `agents/arguments.yaml` says of a tool's argument. */
export function argumentMeaning(tool: string, argument: string): string | undefined {
  meanings ??= z.record(z.string(), z.record(z.string(), z.string())).parse(parse(agentFile('arguments.yaml')));
  return meanings[tool]?.[argument] ?? meanings.any?.[argument];
}

/** Keeps the start and the end of a text that is too long for a prompt. */
export function abridgeForPrompt(text: string, characters: number): string {
  if (text.length <= characters) return text;
  const [head, tail] = [Math.ceil(characters * 0.7), Math.floor(characters * 0.3)];
  const gap = promptNotice('left-out', { characters: text.length - head - tail });
  // Providers reject half of a surrogate pair. Encoding the text as UTF-8 replaces any that the cut has left.
  return Buffer.from(`${text.slice(0, head)}\n${gap}\n${text.slice(text.length - tail)}`).toString();
}
