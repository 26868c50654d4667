// The Test Anything Protocol: https://testanything.org/tap-version-14-specification.html
import type { Case } from './framework.js';

export interface TestPoint extends Case {
  /** The file that a comment announced before it. */
  heading: string | undefined;
}

export interface TapStream {
  /** A point's name is its description, or else its number, after the names of the subtests that hold it. */
  points: TestPoint[];
  /** Why the stream fails as a whole. */
  fault: string | undefined;
}

const POINT = /^((?: {4})*)(not )?ok(?: +(\d+))?(?: +(?:- *)?(.*))?$/;
const PLAN = /^1\.\.(\d+) *(?:#.*)?$/;
const DIRECTIVE = /(?:^|\s)#\s*(skip|todo)\S*\s*(.*)/i;
/** GLib adds the reason to the path of a case that aborts. */
const ABORTED = /^(\/\S+) - (.*)/;
const LINE_CHARACTERS = 4000;
const DETAIL_LINES = 30;

/** As YAML blocks, Test::More and libtap, and C's assertions give a place. */
const PLACES = [
  /^file: *["']?([^"'\n]+)["']?\n(?:.*\n)??line: *(\d+)/m,
  /\bat ([^\s:]+\.\w+),? line (\d+)/,
  /\(([^\s:()]+):\w+\(\) at line (\d+)\)/,
  /(?:^|[\s:("'])([^\s:("']+\.[A-Za-z]\w*):(\d+)/,
];

function explain(details: string[]): Partial<Case> {
  const message = details.join('\n');
  const [, file, line] = PLACES.map((pattern) => pattern.exec(message)).find(Boolean) ?? [];
  return { message, ...(file && { file, line: Number(line) }) };
}

interface TapEntry {
  point: TestPoint;
  depth: number;
  details: string[];
}

function readPoint([, , not, number, text = '']: RegExpExecArray, position: number): Case & { details: string[] } {
  const directive = DIRECTIVE.exec(text);
  const description = text
    .slice(0, directive?.index)
    .replace(/\\([#\\])/g, '$1')
    .trim();
  const [, path, reason] = (not && !number && ABORTED.exec(description)) || [];
  const own = { name: path ?? (description || (number ?? String(position))) };
  const kind = directive?.[1]?.toLowerCase();
  if (not && kind !== 'todo') return { ...own, status: 'failed', details: reason ? [reason] : [] };
  // A TODO point is an expected failure, which passes in every build system.
  if (kind !== 'skip') return { ...own, status: 'passed', details: [] };
  return { ...own, status: 'skipped', message: directive?.[2], details: [] };
}

/** A subtest's points come before the point that names it, which a crash may keep from being printed. */
function withParents(entries: TapEntry[], unfinished: string[]): TestPoint[] {
  const parents = [...unfinished];
  return entries
    .toReversed()
    .map(({ point, depth, details }) => {
      parents[depth] = point.name;
      const name = parents
        .slice(0, depth + 1)
        .filter(Boolean)
        .join('/');
      return { ...point, name, ...(point.status === 'failed' && explain(details)) };
    })
    .reverse();
}

/**
 * Undefined if the log is no TAP stream. One that `failed` may have ended before its plan.
 * `headingOf` tells which file, if any, a comment announces.
 */
export function readTap(
  log: string,
  failed: boolean,
  headingOf: (comment: string) => string | undefined,
): TapStream | undefined {
  const isDeclared = /^(?:TAP version \d+|1\.\.\d+ *(?:#.*)?)$/m.test(log);
  if (!isDeclared && !(failed && /^(?:not )?ok 1(?: |$)/m.test(log))) return undefined;
  const entries: TapEntry[] = [];
  const subtests: string[] = [];
  /** How many points each open level has had. */
  const counts = [0];
  let inYaml = false;
  let planned: number | undefined, heading: string | undefined, bailOut: string | undefined;
  let details: string[] | undefined;
  const addDetail = (text: string): void => {
    if (details && text && details.length < DETAIL_LINES) details.push(text);
  };
  for (const whole of log.split('\n')) {
    const line = whole.slice(0, LINE_CHARACTERS).trimEnd();
    const text = line.trimStart();
    inYaml &&= text !== line || !line;
    if (inYaml || /^ +---$/.test(line)) {
      inYaml = text !== '...';
      if (inYaml && text !== '---') addDetail(text);
      continue;
    }
    const [found, plan] = [POINT.exec(line), PLAN.exec(line)];
    if (found) {
      const depth = (found[1]?.length ?? 0) / 4;
      counts.length = depth + 1;
      counts[depth] = (counts[depth] ?? 0) + 1;
      const { details: own, ...point } = readPoint(found, counts[depth]);
      entries.push({ point: { ...point, heading }, depth, details: own });
      subtests.length = depth;
      details = point.status === 'failed' ? own : undefined;
    } else if (plan) {
      // A recipe that runs several scripts prints a plan for each.
      planned = (planned ?? 0) + Number(plan[1]);
      details = undefined;
    } else if (text.startsWith('Bail out!')) {
      bailOut = text;
      addDetail(text);
      break;
    } else if (text.startsWith('# Subtest')) {
      subtests[Math.floor((line.length - text.length) / 4)] = text.replace(/^# Subtest:? */, '');
      details = undefined;
    } else {
      const announced = line.startsWith('#') ? headingOf(line.slice(1)) : undefined;
      if (announced) [heading, details] = [announced, undefined];
      else addDetail(text.replace(/^#\s*/, ''));
    }
  }
  const [count = 0] = counts;
  const unmet = planned === undefined ? 'It printed no plan' : `It planned ${planned} cases and ran ${count}`;
  if (entries.length === 0 && planned === undefined && !bailOut) return undefined;
  return { points: withParents(entries, subtests), fault: bailOut ?? (planned === count ? undefined : unmet) };
}
