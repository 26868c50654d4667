// Cuts a file into the spans that are ranked: each function, each run of small declarations, and the includes.
import type { Declaration, FileFacts } from '../../cpp/facts.js';

export interface PassageSpan {
  /** A function's span starts at the comment above it. */
  line: number;
  endLine: number;
  kind: 'function' | 'declarations' | 'includes' | 'prose';
  /** The namespaces and classes around it, outermost first. */
  scope: string[];
  /** The function, or the run's declarations, each with the line of its name. */
  declares: [name: string, line: number][];
  /** If a class starts in this span, the names of its bases. Otherwise it is absent. */
  bases?: string[];
}

/** A longer span is ranked in parts. */
const LONGEST_SPAN = 48;
const PART_LINES = 32;
const RUN_LINES = 20;
const NOT_RANKED = ['namespace', 'using-namespace', 'namespace-alias', 'enumerator'];
/** Matches a line that belongs to the preceding code, such as a blank line, a closing brace or an `#endif`. */
const LEFTOVER = /^\s*(\}[\s;]*(\/\/.*)?|#\s*endif.*|\{\s*)?$/;

function parentsOf(declaration: Declaration, all: Declaration[]): Declaration[] {
  const parent = all[declaration.parent ?? -1];
  return parent ? [...parentsOf(parent, all), parent] : [];
}

function basesOf(declaration: Declaration): string[] | undefined {
  if (!('bases' in declaration) || !declaration.hasBody) return undefined;
  return declaration.bases.flatMap((base) => (Array.isArray(base) ? (base.at(-1)?.name ?? []) : []));
}

/**
 * Makes one span for each declaration outside a function, from its first token. The span of a class holds only its
 * head.
 */
function bareSpans({ declarations, includes }: FileFacts): PassageSpan[] {
  const spans = includes.map(({ line }): PassageSpan => ({
    line,
    endLine: line,
    kind: 'includes',
    scope: [],
    declares: [],
  }));
  const enums = new Map<Declaration | undefined, PassageSpan>();
  for (const declaration of declarations) {
    const { kind, name, line, startLine, endLine, qualifier = [] } = declaration;
    const parents = parentsOf(declaration, declarations);
    if (kind === 'enumerator') enums.get(parents.at(-1))?.declares.push([name, line]);
    const isLocal = parents.some((parent) => parent.kind === 'function' || parent.kind === 'test');
    const isForward = 'hasBody' in declaration && !declaration.hasBody;
    if (isLocal || isForward || NOT_RANKED.includes(kind)) continue;
    const bases = basesOf(declaration);
    const span: PassageSpan = {
      line: startLine,
      endLine: bases ? line : endLine,
      kind: 'body' in declaration && declaration.body ? 'function' : 'declarations',
      scope: [...parents, ...qualifier].map((part) => part.name).filter(Boolean),
      declares: name ? [[name, line]] : [],
      ...(bases && { bases }),
    };
    if (kind === 'enum') enums.set(declaration, span);
    spans.push(span);
  }
  return spans.sort((a, b) => a.line - b.line);
}

function continuesRun(run: PassageSpan, next: PassageSpan): boolean {
  if (run.kind === 'includes') return next.kind === 'includes';
  if (run.kind === 'function' || next.kind !== 'declarations' || next.bases) return false;
  const scope = run.bases ? [...run.scope, run.declares[0]?.[0]] : run.scope;
  return scope.join() === next.scope.join() && next.endLine - run.line < RUN_LINES;
}

/** Splits a long span into equal parts. A part starts after a blank line if there is one nearby. */
function inParts(span: PassageSpan, lines: string[]): PassageSpan[] {
  const length = span.endLine - span.line + 1;
  if (length <= LONGEST_SPAN) return [span];
  const count = Math.ceil(length / PART_LINES);
  const starts = Array.from({ length: count }, (_, part) => {
    const even = span.line + Math.round((part * length) / count);
    const shift = [0, -1, 1, -2, 2, -3, 3, -4, 4].find((by) => lines[even + by - 2]?.trim() === '');
    return part === 0 ? even : even + (shift ?? 0);
  });
  return starts.map((line, part) => {
    const endLine = (starts[part + 1] ?? span.endLine + 1) - 1;
    const own = span.declares.filter(([, at], index) => index === 0 || (at >= line && at <= endLine));
    return { ...span, line, endLine, declares: own };
  });
}

/** The number of lines that the licence notice at the top takes, which says nothing about the code. */
function noticeLength(lines: string[], firstCode: number): number {
  const head = lines.slice(0, firstCode - 1);
  const notice = head.findLastIndex((line) => /copyright|licen[cs]e|warrant/i.test(line));
  if (notice < 0) return 0;
  const end = head.findIndex((line, at) => at > notice && /^\s*(#|$)/.test(line));
  return end < 0 ? head.length : end;
}

export function cutSource(facts: FileFacts, lines: string[]): PassageSpan[] {
  const bare = bareSpans(facts);
  const spans: PassageSpan[] = [];
  const notice = noticeLength(lines, bare[0]?.line ?? lines.length);
  for (const next of bare) {
    const last = spans.at(-1);
    // Two declarations can share lines: `#if` variants of one head, or the products of one macro.
    if (last && (next.endLine <= last.endLine || continuesRun(last, next))) {
      last.endLine = Math.max(last.endLine, next.endLine);
      last.declares.push(...next.declares);
      continue;
    }
    let line = (last?.endLine ?? notice) + 1;
    while (line < next.line && LEFTOVER.test(lines[line - 1] ?? '')) line++;
    spans.push({ ...next, line });
  }
  if (spans.length === 0) spans.push({ line: 1, endLine: lines.length, kind: 'declarations', scope: [], declares: [] });
  return spans.flatMap((span) => inParts(span, lines));
}

export function cutDocument(lines: string[]): PassageSpan[] {
  return inParts({ line: 1, endLine: lines.length, kind: 'prose', scope: [], declares: [] }, lines);
}
