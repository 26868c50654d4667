// Sorts an issue's lines into what the reporter wrote and what they pasted, and drops what the template put there.
import type { TreeView } from '../../index/model.js';

export interface Line {
  text: string;
  pasted: boolean;
}

const TEMPLATE_FILE = /^(\.git(hub|lab)\/|docs\/)?issue_templates?(\/.*)?(\.\w+)?$/i;
const LONGEST_LINE = 1500;
/** From a long log, this many characters are read from each of its start, its end, and its lines that report errors. */
const LOG_CHARACTERS = 16_000;
const FAULT = /^\s*#\d+\s|\b(error|assert(ion)?|fatal|exception|\w+Sanitizer)\b/i;

const FENCE = /^\s*(```|~~~)[^`]*$/;
const HEADING = /^\s*(#{1,6} |\*\*[^*]+\*\*:?\s*$)/;
/** The words that templates' headings are made of. A heading with any other is the reporter's own. */
const FORM_WORDS =
  /\b(actual|additional|and|behaviou?r|bug|code|context|current|describe|description|details?|detailed|environment|errors?|examples?|expected|info(rmation)?|issue|logs?|messages?|minimal|output|problem|report|reproduc\w+|results?|screenshots?|steps|summary|system|the|to|versions?|vs)\b/gi;
const CHECKBOX = /^\s*[-*] \[[ x]\]|^\s*_No response_/i;
const ENVIRONMENT =
  /^[\s*+-]*[\w +/()]{0,30}\b(version|os|operating system|platform|compiler|commit|cpu|architecture)\b[\w +/()*]{0,30}(:|=>)/i;
const LOOKS_PASTED = /^( {4}|\t)|[;{}]\s*$|^\s*#(\d+\s|include)|:\d+:(\d+:)? /;

const DATA_URL = /\bdata:[\w/.+=;-]{0,80};base64,(\.\.\.|[\w+/=%-]*)/g;
const UNBROKEN_RUN = /[\w+/=-]+/g;
const SHORTEST_ENCODED_RUN = 60;
/** In base64 about 0.4 of the neighbouring characters are such a pair, in hex more, and in paths and names far fewer. */
const CHANGE_OF_KIND = /[a-z](?=[A-Z])|[A-Za-z](?=\d)|\d(?=[A-Za-z])/g;
const LEAST_ENCODED_SHARE = 0.25;

/** Encoded bytes split into thousands of short words, some of which happen to be names in the code. */
function withoutEncodedData(text: string): string {
  const isEncoded = (run: string): boolean => {
    const sample = run.slice(0, 1000);
    const changes = sample.match(CHANGE_OF_KIND)?.length ?? 0;
    return !/^_+Z/.test(run) && (changes >= LEAST_ENCODED_SHARE * sample.length || /AAAAAAAA/.test(sample));
  };
  return text
    .replace(DATA_URL, '')
    .replace(UNBROKEN_RUN, (run) => (run.length >= SHORTEST_ENCODED_RUN && isEncoded(run) ? '' : run));
}

const lettersAndDigits = (line: string): string => line.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '');

/** The lines of the repository's own issue templates, Markdown or forms. */
export function templateLines(view: TreeView): Set<string> {
  const lines = view.allFiles
    .filter((file) => TEMPLATE_FILE.test(file))
    .flatMap((file) => view.text(file)?.split('\n'));
  return new Set(
    lines.map((line = '') => lettersAndDigits(line.replace(/^[\s-]{0,40}(label|description|value):/, ''))),
  );
}

function isBoilerplate(line: string, template: Set<string>): boolean {
  if (CHECKBOX.test(line) || ENVIRONMENT.test(line) || template.has(lettersAndDigits(line))) return true;
  return HEADING.test(line) && lettersAndDigits(line.replace(FORM_WORDS, '')) === '';
}

function fitting(lines: Line[]): Line[] {
  let room = LOG_CHARACTERS;
  return lines.filter(({ text }) => (room -= text.length + 1) >= 0);
}

function abridged(lines: Line[]): Line[] {
  const faults = lines.filter(({ text }) => FAULT.test(text));
  const kept = new Set([lines, lines.toReversed(), faults].flatMap(fitting));
  return lines.filter((line) => kept.has(line));
}

/** The first line is the title. A log's lines that differ only in their numbers count once. */
export function readLines(issue: string, template: Set<string>): Line[] {
  const lines: Line[] = [];
  const seen = new Set<string>();
  let fenced = false;
  const written = withoutEncodedData(issue.replace(/<!--(?:(?!<!--)[^])*?-->/g, '')).trim() || issue;
  for (const [text] of written.matchAll(new RegExp(`.{1,${LONGEST_LINE}}`, 'g'))) {
    const shape = FAULT.test(text) ? text.replace(/^[^a-z#]+/i, '') : text.replace(/(?<![\w:])\d+/g, '');
    if (FENCE.test(text)) fenced = !fenced;
    else if (text.trim() && !seen.has(shape) && (fenced || lines.length === 0 || !isBoilerplate(text, template))) {
      seen.add(shape);
      lines.push({ text, pasted: fenced || LOOKS_PASTED.test(text) });
    }
  }
  return abridged(lines);
}
