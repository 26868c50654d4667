import { UserError } from '../../support/errors.js';
import type { BuildChoices } from '../model.js';

export const STANDARD = /^(?:-std=)?(?:(c|gnu)\+\+ ?)?(98|03|0x|11|1y|14|1z|17|2a|20|2b|23|2c|26)$/i;

const DRAFTS: Record<string, string> = { '0x': '11', '1y': '14', '1z': '17', '2a': '20', '2b': '23', '2c': '26' };

/** The caller's and the repository's choices, split into those for the build system and those for the compiler. */
export interface SortedOptions {
  /** As `-std=` takes it. */
  standard?: string;
  /** `NAME=VALUE`, `-DNAME=VALUE` or `--enable-x`. */
  options: string[];
  /** For the compiler and the linker. */
  flags: string[];
  /** `CC` and `CXX`. */
  compilers: Record<string, string>;
}

/** `20` for `c++2a`. */
export function standardYear(standard: string): string {
  const year = standard.slice(-2).toLowerCase();
  return DRAFTS[year] ?? year;
}

function standardName(given: string): string {
  const [, dialect = 'gnu', year] = STANDARD.exec(given.trim()) ?? [];
  if (!year) throw new UserError(`${given.slice(0, 40)} is not a C++ standard.`, 'Give one such as 17 or gnu++20.');
  return `${dialect}++${year}`.toLowerCase();
}

/** The name in `NAME=VALUE`, `-DNAME:TYPE=VALUE` or `--name=value`. */
export function optionName(option: string): string {
  return option.replace(/^-D/, '').replace(/[:=].*/s, '');
}

/** `isOption` says whether the build files know a name: `-DNAME=1` is otherwise a macro for the compiler. */
export function sortChoices(layers: BuildChoices[], isOption: (name: string) => boolean): SortedOptions {
  const choices: SortedOptions = { options: [], flags: [], compilers: {} };
  for (const { standard, options = [], flags = [] } of layers) {
    if (standard) choices.standard = standardName(standard);
    for (const option of options.map((word) => word.trim()).filter(Boolean)) {
      const name = optionName(option);
      if (option.startsWith('-std=')) choices.standard = standardName(option);
      else if (/^(CC|CXX)=/.test(option)) choices.compilers[name] = option.slice(name.length + 1);
      else if (/^(\w[\w.:-]*=|--(enable|disable|with|without)-)/.test(option)) choices.options.push(option);
      else if (/^-D.+=/.test(option) && isOption(name)) choices.options.push(option);
      else if (option.startsWith('-')) choices.flags.push(option);
      else
        throw new UserError(`"${option.slice(0, 80)}" is not a build option.`, 'Write NAME=VALUE, or a compiler flag.');
    }
    choices.flags.push(...flags);
  }
  return choices;
}
