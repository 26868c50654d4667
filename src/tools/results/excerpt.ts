const EXCERPT_CHARACTERS = 200;
const LEAD_CHARACTERS = 60;

/** A line as a list shows it: trimmed and, if it is long, cut to the part around `column`. */
export function excerpt(line: string, column = 0): string {
  const whole = line.trim();
  if (whole.length <= EXCERPT_CHARACTERS) return whole;
  const start = Math.max(0, column - LEAD_CHARACTERS);
  const end = start + EXCERPT_CHARACTERS;
  return `${start > 0 ? '…' : ''}${line.slice(start, end).trim()}${end < line.length ? '…' : ''}`;
}
