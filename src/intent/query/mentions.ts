// The names and places that an issue's text points at.
import type { Line } from './sections.js';

export interface NameMention {
  /** The parts of the name as it was written, such as `Shelf` and `add` for `Shelf::add`. */
  parts: string[];
  source: 'title' | 'prose' | 'paste' | 'frame';
}

export interface PlaceMention {
  /** The path, with `/` as its separator. It may start with folders of the reporter's machine. */
  path: string;
  line?: number;
  /** Named by an `#include` or a chain of them, which says little about where the fault is. */
  included: boolean;
}

const NAME = /(?<![\w~])(?:[A-Za-z_]\w*(?:::|\.|->))*(?:operator ?(?:\(\)|\[\]|[-+*/%^&|<>=!]+)|~?[A-Za-z_]\w*)\(?/g;
const LOOKS_LIKE_CODE = /[a-z][A-Z]|[A-Z]{2}[a-z]{2}|_|::|->|\($|^operator\W/;
const PATH =
  /(?<![\w./\\+-])([\w./\\+-]+\.(?:[ch](?:pp|xx|\+\+|c|h|uh?)?|inl|[it]pp|tcc|cppm|ixx))\b(?:(?::|\(|#L|"?,? line:? )(\d+))?/gi;
/**
 * Matches a stack frame from gdb, a sanitizer, lldb or a Windows debugger, and a compiler's or linker's "In function".
 */
const FRAME =
  /^\s*#\d+\s+(?:0x\w+\s+)?(?:in )?|frame #\d+: \w+ [^`]*`|\.(?:exe|dll)!|\bin (?:\w+ ){0,2}(?:function|instantiation of) ['‘`]/i;
const TEMPLATE_DEPTH = 6;

function withoutTemplateArguments(text: string): string {
  let bare = text;
  for (let depth = 0; depth < TEMPLATE_DEPTH; depth++) bare = bare.replace(/(?<=\w)(?<!operator)<[^<>]*>/g, '');
  return bare;
}

/** What comes before a `.` or `->` is an object or a module, so it does not qualify the name. */
function mentionsOf(written: string, source: NameMention['source']): NameMention[] {
  return written
    .replace(/(?<!operator ?)\($/, '')
    .replace('operator ', 'operator')
    .split(/\.|(?<!operator)->/)
    .map((name) => ({ parts: name.split('::'), source }))
    .filter(({ parts }) => parts[0] !== 'std');
}

function frameFunction(text: string): string | undefined {
  const frame = FRAME.exec(text);
  if (!frame) return undefined;
  const rest = withoutTemplateArguments(text.slice(frame.index + frame[0].length));
  const names = rest.replaceAll('(anonymous namespace)::', '').replace(' (', '(').match(NAME);
  return names?.find((name) => name.endsWith('(')) ?? names?.[0];
}

function namesInLine({ text, pasted }: Line, isTitle: boolean): NameMention[] {
  const source = isTitle ? 'title' : pasted ? 'paste' : 'prose';
  const frame = frameFunction(text);
  if (frame) return mentionsOf(frame, 'frame');
  return text
    .replace(PATH, ' ')
    .split('`')
    .flatMap((piece, at) => {
      const names = new Set([piece, withoutTemplateArguments(piece)].flatMap((form) => form.match(NAME) ?? []));
      const isCode = at % 2 === 1 || (pasted && /[;{(]/.test(piece));
      return [...names].filter((name) => isCode || LOOKS_LIKE_CODE.test(name));
    })
    .flatMap((name) => mentionsOf(name, source));
}

/** The names are in the order of the text, so a trace's innermost frame comes first. */
export function namesInQuery(lines: Line[]): NameMention[] {
  return lines.flatMap((line, at) => namesInLine(line, at === 0));
}

export function placesIn(lines: Line[]): PlaceMention[] {
  const places = lines.flatMap(({ text }) => {
    const included = /#\s*include|included from|^\s+from \S+[,:]$/.test(text);
    return [...text.matchAll(PATH)].map(([, path = '', line]) => ({
      path: path.replaceAll('\\', '/'),
      ...(line && !included && { line: Number(line) }),
      included,
    }));
  });
  return [...new Map(places.map((place) => [JSON.stringify(place), place])).values()];
}
