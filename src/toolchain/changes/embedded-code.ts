// Whether one file's code is inside another, as in a single header.

/** A larger file holds an old copy of a file if it has this share of that file's distinctive lines. */
const COPIED_SHARE = 0.8;
const DISTINCTIVE_LINE_CHARACTERS = 16;
const FEWEST_DISTINCTIVE_LINES = 5;

/** Lines that amalgamators drop or rewrite: includes, guards, and the templates of configure_file. */
const REWRITTEN = /^#(include|pragmaonce|cmakedefine|mesondefine|endif|ifndef|define\w+$)|@\w+@|\$\{\w+\}/;

/** A file's code without comments and spaces, split at the lines that an amalgamator rewrites. */
export function codeSegments(text: string): string[] {
  const code = text.replace(/"(?:\\.|[^"\\\n])*"|(\/\/.*|\/\*[^]*?(?:\*\/|$))/g, (all, comment?: string) =>
    comment ? '' : all,
  );
  const lines = code.split('\n').map((line) => line.replace(/\s+/g, ''));
  return lines
    .map((line) => (REWRITTEN.test(line) ? '\n' : line))
    .join('')
    .split('\n')
    .filter(Boolean);
}

export function containsInOrder(whole: string, segments: string[]): boolean {
  let at = 0;
  return segments.length > 0 && segments.every((segment) => (at = whole.indexOf(segment, at)) >= 0);
}

const distinctiveLines = (text: string): Set<string> =>
  new Set(
    text
      .split('\n')
      .map((line) => line.replace(/\s+/g, ''))
      .filter((line) => line.length >= DISTINCTIVE_LINE_CHARACTERS && !/^(#|\/[/*]|\*)/.test(line)),
  );

/** Whether `whole` holds another version of `part`, and not this one. */
export function holdsOldCopy(whole: string, part: string): boolean {
  const own = [...distinctiveLines(part)];
  if (own.length < FEWEST_DISTINCTIVE_LINES || whole.length < 2 * part.length) return false;
  const others = distinctiveLines(whole);
  const shared = own.filter((line) => others.has(line)).length;
  return shared >= COPIED_SHARE * own.length && !containsInOrder(codeSegments(whole).join('\n'), codeSegments(part));
}
