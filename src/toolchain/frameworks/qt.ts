import { constants } from 'node:os';
import type { Case, Framework } from './framework.js';

/** A case that prints no line end leaves the next event in the middle of a line. */
const EVENT =
  /(PASS {3}|FAIL! {2}|XPASS {2}|SKIP {3}|B(?:PASS {2}|FAIL {2}|XPASS |XFAIL )|QFATAL |INFO {3}): ([\w:]+)\((.*)/g;
const PLACE = /\n {3}Loc: \[(.*)\((\d+)\)\]/;
/** Where an event's further lines end. */
const NEXT_EVENT = /\n(?:[A-Z!]{4,7} {0,3}: |Totals: )/;
const FIXTURE = /::(?:init|cleanup)TestCase$/;

/** Splits `tag) message`. Both may hold parentheses, so the tag ends at the first that is unmatched. */
function splitTag(text: string): [tag: string, message: string] {
  let depth = 0;
  const closing = [...text.matchAll(/[()]/g)].find(({ 0: mark }) => (depth += mark === '(' ? 1 : -1) < 0);
  const end = closing?.index ?? text.lastIndexOf(')');
  return [text.slice(0, end), text.slice(end + 2)];
}

function explain(first: string, after: string): Partial<Case> {
  const [text = ''] = (first + after).split(NEXT_EVENT, 1);
  const place = PLACE.exec(text);
  const signal = Number(/^Received signal (\d+)/.exec(text)?.[1]);
  const [signalName] = Object.entries(constants.signals).find(([, number]) => number === signal) ?? [];
  const message = signalName ? `Crashed with ${signalName}` : text.slice(0, place?.index).trim();
  return { message, ...(Number(place?.[2]) > 0 && { file: place?.[1], line: Number(place?.[2]) }) };
}

/**
 * Qt Test, with a result for each row of data. It is read from the console, since a program that runs several classes
 * overwrites a report file for each.
 */
export const qt: Framework = {
  read({ log }) {
    if (!log.includes('********* Start testing of ')) return undefined;
    const cases = new Map<string, Case>();
    let entered: Case | undefined;
    let fatal = false;
    for (const { 0: line, 1: word = '', 2: method = '', 3: rest = '', index } of log.matchAll(EVENT)) {
      const [tag, message] = splitTag(rest);
      const [kind, name] = [word.trim(), tag ? `${method}(${tag})` : method];
      const after = log.slice(index + line.length);
      if (kind === 'INFO') {
        if (message === 'entering') entered = { name, status: 'running', output: after };
        continue;
      }
      entered = undefined;
      // The first failure is the cause.
      if (cases.get(name)?.status === 'failed') continue;
      const isThrown = kind === 'FAIL!' && message.startsWith('Caught unhandled exception');
      fatal ||= (isThrown || kind === 'QFATAL') && !FIXTURE.test(name);
      if (kind === 'PASS' || kind === 'BPASS') cases.set(name, { name, status: 'passed' });
      else if (kind.startsWith('B')) cases.set(name, { name, status: 'skipped', message: 'It is blacklisted' });
      else if (!isThrown)
        cases.set(name, {
          name,
          status: kind === 'SKIP' ? 'skipped' : 'failed',
          ...explain(message, after),
          output: kind === 'QFATAL' ? '' : undefined,
        });
      // Qt gives a place in its own source, and leaves the exception to the runtime to print.
      else
        cases.set(name, {
          name,
          status: 'failed',
          message: [message, /^terminate called[^]*/m.exec(after)?.[0]].join('\n').trim(),
        });
    }
    const finished = log.lastIndexOf('********* Finished testing') > log.lastIndexOf('********* Start testing');
    if (entered && !finished) cases.set(entered.name, entered);
    const own = [...cases.values()].filter(({ name, status }) => status !== 'passed' || !FIXTURE.test(name));
    return { cases: own, complete: finished && !fatal };
  },
  readListing: (log) =>
    [...log.matchAll(/^([\w:]+) (\w+)(?: (.*))?$/gm)].map(([, owner = '', method = '', tags = '']) => {
      const tag = tags
        .split(/ ?__global__ /)
        .reverse()
        .filter(Boolean)
        .join(':');
      return tag ? `${owner}::${method}(${tag})` : `${owner}::${method}`;
    }),
  select: (names) => names.map((name) => name.replace(/^[\w:]*::/, '').replace(/\((.*)\)$/, ':$1')),
  selector: /^[^-]/,
};
