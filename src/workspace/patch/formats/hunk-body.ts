import type { HunkLine } from '../edit.js';

/** A line with no sign is context that lost its leading space. */
export function hunkLines(body: string[]): HunkLine[] {
  const lines: HunkLine[] = [];
  for (const line of body) {
    const [sign] = line;
    const last = lines.at(-1);
    if (sign === '\\' && last) last.text = last.text.replace(/\n$/, '');
    else if (sign === '+' || sign === '-' || sign === ' ') lines.push({ sign, text: `${line.slice(1)}\n` });
    else lines.push({ sign: ' ', text: `${line}\n` });
  }
  return lines;
}

/** How many lines of `region` the header's counts cover, if they are right. */
function countedLength(region: string[], oldCount: number, newCount: number): number | undefined {
  let length = 0;
  for (let olds = oldCount, news = newCount; olds > 0 || news > 0 || region[length]?.startsWith('\\'); length++) {
    const sign = region[length]?.charAt(0);
    if (sign === undefined) return undefined;
    if (sign !== '+' && sign !== '\\') olds--;
    if (sign !== '-' && sign !== '\\') news--;
    if (olds < 0 || news < 0) return undefined;
  }
  const rest = region.slice(length);
  const isMailSignature = rest[0] === '-- ' && /^\d/.test(rest[1] ?? '');
  const goesOn = /^[-+ ]/.test(rest.find(Boolean) ?? '') || (rest[0] !== '' && rest.some((line) => /^[-+]/.test(line)));
  return isMailSignature || !goesOn ? length : undefined;
}

/** A Markdown bullet or rule. Code that is indented by one space ends as code does, or is part of a block comment. */
const isListItem = (line: string): boolean =>
  /^-{3,}\s*$/.test(line) ||
  (/^[-+] (?!\s|\* |\*\/|\/[/*]|#)/.test(line) &&
    /[A-Za-z]/.test(line) &&
    !/([;{}\\]|\b(public|protected|private):)\s*$/.test(line));

/** The region without a list at its end, which a blank line, a sentence or the header's counts set apart from the hunk. */
function withoutList(region: string[], counts?: [number, number]): string[] {
  const isSigned = (line = ''): boolean => /^[-+]/.test(line);
  const lastChange = region.findLastIndex((line) => isSigned(line) && !isListItem(line));
  const first = region.findIndex((line, at) => at > lastChange && isSigned(line));
  if (first < 0 || lastChange < 0) return region;
  const hunk = region.slice(0, first);
  const isApart = !/^[-+ ]/.test(hunk.at(-1) ?? '') || (counts && countedLength(hunk, ...counts) !== undefined);
  return isApart ? hunk : region;
}

/** The hunk among the lines up to the next header, which may end in prose. Models miscount, so counts are a hint. */
export function hunkBody(lines: string[], counts?: [number, number]): string[] {
  const region = counts && countedLength(lines, ...counts) !== undefined ? lines : withoutList(lines, counts);
  const counted = counts && countedLength(region, ...counts);
  if (counted !== undefined) return region.slice(0, counted);
  let length = region.findLastIndex((line) => /^[-+]/.test(line)) + 1;
  while (/^([ \\]|$)/.test(region[length] ?? 'end')) length++;
  while (region[length - 1] === '') length--;
  return region.slice(0, length);
}
