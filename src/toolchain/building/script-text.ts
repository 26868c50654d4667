import { readFileSync } from 'node:fs';
import { quote } from '../../sandbox/shell.js';

/** Shell variables. A list becomes an array. */
export type ScriptSettings = Record<string, string | string[]>;

/** The text of a file of scripts/, with these variables set at its `#SETTINGS` line. */
export function scriptText(name: string, settings: ScriptSettings = {}): string {
  const assignments = Object.entries(settings).map(([variable, value]) =>
    typeof value === 'string' ? `${variable}=${quote(value)}` : `${variable}=(${value.map(quote).join(' ')})`,
  );
  const text = readFileSync(new URL(`../scripts/${name}`, import.meta.url), 'utf8');
  return text.replace('#SETTINGS', () => assignments.join(' '));
}
