// Whether one file's code is inside another, as in a single header.

/** An old copy is a larger file with this share of the telling lines, of which there must be a few. */
const COPIED_SHARE = 0.8;
const TELLING_CHARACTERS = 16;
const FEWEST_TELLING_LINES = 5;

/** Lines that amalgamators drop or rewrite: includes, guards, and the templates of configure_file. */
const REWRITTEN = /^#(include|pragmaonce|cmakedefine|mesondefine|endif|ifndef|define\w+$)|@\w+@|\$\{\w+\}/;

/** A file's code without comments and spaces, in the stretches between rewritten lines. */
export function stretchesOf(text: string): string[] {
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

export function containsInOrder(whole: string, stretches: string[]): boolean {
  let at = 0;
  return stretches.length > 0 && stretches.every((stretch) => (at = whole.indexOf(stretch, at)) >= 0);
}

const tellingLines = (text: string): Set<string> =>
  new Set(
    text
      .split('\n')
      .map((line) => line.replace(/\s+/g, ''))
      .filter((line) => line.length >= TELLING_CHARACTERS && !/^(#|\/[/*]|\*)/.test(line)),
  );

/** Whether `whole` holds another version of `part`, and not this one. */
export function holdsOldCopy(whole: string, part: string): boolean {
  const own = [...tellingLines(part)];
  if (own.length < FEWEST_TELLING_LINES || whole.length < 2 * part.length) return false;
  const others = tellingLines(whole);
  const shared = own.filter((line) => others.has(line)).length;
  return shared >= COPIED_SHARE * own.length && !containsInOrder(stretchesOf(whole).join('\n'), stretchesOf(part));
}
