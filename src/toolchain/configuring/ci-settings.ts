import { optionName, standardYear } from './choices.js';

const CI_FILE =
  /^(\.github\/workflows\/[^/]+|\.circleci\/config|\.?(travis|gitlab-ci|appveyor|cirrus|drone|azure-pipelines))\.ya?ml$/;

const NAMED_STANDARD = /(?:-std=|cpp_std=)(?:c|gnu)\+\+(\d\w)\b/g;
const STANDARD_VARIABLE = /(?:std|standard|cpp_?version)["']? ?[:=] ?\[?((?:["' ,]{0,4}(?:c\+\+)?\d\d\b){1,9})/gi;
const YEARS = ['98', '03', '11', '14', '17', '20', '23', '26'];
/** The default of GCC 11 to 15, and of Clang since 16. */
const USUAL_YEAR = '17';

const OPTION = /(?<=\s)(?:-D ?[\w:]+=["']?[\w+.-]+["']?(?=\s|$)|--(?:enable|disable|with|without)-[\w=-]+(?=\s|$))/g;

/**
 * Matches a command that configures a build. Those with no options count too, or one job's unusual options would look
 * like the majority.
 */
const CONFIGURES =
  /(?<![\w.-])(?<!install.*)(cmake +(?! |--(build|install|version)|-[EP] )|meson +(?! |test|compile|install|dist)|configure(?<=\/configure)( |$))/;

/** What the project's continuous integration asks of its builds. */
export interface CiSettings {
  /** Years, oldest first. */
  standards: string[];
  /** The options of each command that configures a build. */
  commands: string[][];
}

export function readCi(files: string[], read: (file: string) => string): CiSettings {
  const text = files
    .filter((file) => CI_FILE.test(file))
    .map(read)
    .join('\n')
    .replace(/^[ \t]*#.*/gm, '')
    // A command goes on after a backslash, or on lines of options in a folded YAML string.
    .replace(/[\\^`]\r?\n|\r?\n(?=[ \t]*(?:-[DGBS]|--\w))/g, ' ');
  const years = new Set([
    ...[...text.matchAll(NAMED_STANDARD)].map(([name]) => standardYear(name)),
    ...[...text.matchAll(STANDARD_VARIABLE)].flatMap(([, list = '']) => list.match(/\d\d/g) ?? []),
  ]);
  const commands = text
    .split('\n')
    .filter((line) => CONFIGURES.test(line))
    .map((line) => (line.match(OPTION) ?? []).map((option) => option.replace(/["' ]/g, '')));
  return { standards: YEARS.filter((year) => years.has(year)), commands };
}

/**
 * The standard to use if CI never builds with the compilers' default: the next newer one that CI uses, or else its
 * newest.
 */
export function ciStandard({ standards }: CiSettings): string | undefined {
  const modern = standards.filter((year) => YEARS.indexOf(year) >= YEARS.indexOf('11'));
  return modern.includes(USUAL_YEAR) ? undefined : (modern.find((year) => year > USUAL_YEAR) ?? modern.at(-1));
}

/** These make a build slower or stricter, need more tools, or concern something other than the code under test. */
const INCIDENTAL =
  /sanit|[atm]san|ubsan|cover|gcov|werror|warn|pedantic|bench|fuzz|doc|install|tidy|lint|valgrind|exampl|sampl|extra|test|lto|download|fetch|static|shared|libc|cuda|assert|debug|_ci=/i;

/** The switches that most of CI's builds set, among those that `isDeclared` by the project. */
export function ciOptions({ commands }: CiSettings, isDeclared: (name: string) => boolean): string[] {
  const share = (option: string): number =>
    commands.filter((list) => list.some((other) => other.toLowerCase() === option.toLowerCase())).length;
  return [...new Set(commands.flat())].filter(
    (option) => isDeclared(optionName(option)) && !INCIDENTAL.test(option) && share(option) * 2 > commands.length,
  );
}
