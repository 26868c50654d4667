// What a candidate's edits to build files do: to the compiler's commands, and to what ROOT's tests are and expect.
import { groupBy } from '../support/collections.js';
import type { Expectation } from '../schemas/selection.js';
import type { ConfiguredBuild } from '../toolchain/configuring/configure.js';
import type { BuildModel, MacroDefine } from '../toolchain/inspection/build-model.js';
import { type TestDefinition, testDefinitions } from '../toolchain/inspection/test-list.js';
import type { Change } from '../workspace/change.js';
import { readableHunks } from '../workspace/patch/diff.js';
import type { Variant } from './build-tree.js';
import { type CandidateRunner, ROOT } from './candidate-runner.js';
import type { RoleOf } from './file-roles.js';
import { lineChanges } from './source-lines.js';

type ModelUnit = BuildModel['units'][number];

const unitKey = ({ source, output }: ModelUnit): string => `${source}\n${output}`;

/** The candidate's units that ROOT lacks or compiles differently, or that read a generated file which differs. */
export function alteredUnits(root: BuildModel, own: BuildModel): { unit: ModelUnit; isNew: boolean }[] {
  const commands = new Map(root.units.map((unit) => [unitKey(unit), unit.command]));
  const contents = new Map(root.generated.map(({ file, content }) => [file, content]));
  const differing = new Set(own.generated.flatMap(({ file, content }) => (contents.get(file) === content ? [] : file)));
  const affected = new Set(own.readers.flatMap(([file, units]) => (differing.has(file) ? units : [])));
  return own.units.flatMap((unit, index) =>
    commands.get(unitKey(unit)) === unit.command && !affected.has(index)
      ? []
      : { unit, isNew: !commands.has(unitKey(unit)) },
  );
}

/** The files that mention a macro whose definition has changed on the command line of a unit that reads them. */
export function filesUsingChangedMacros(runner: CandidateRunner, root: BuildModel, own: BuildModel): string[] {
  const before = new Map(root.units.map((unit) => [unitKey(unit), new Map(unit.macros)]));
  const changed = own.units.map((unit) => {
    const [old, now] = [before.get(unitKey(unit)), new Map(unit.macros)];
    return old ? [...old.keys(), ...now.keys()].filter((name) => old.get(name) !== now.get(name)) : [];
  });
  return own.readers.flatMap(([file, units]) => {
    const names = new Set(units.flatMap((index) => changed[index] ?? []));
    return names.size > 0 &&
      runner
        .readRoot(file)
        .match(/\w+/g)
        ?.some((word) => names.has(word))
      ? file
      : [];
  });
}

/** True if ROOT's build files would compile the same product and the same old tests. */
export function compilesAlike(root: BuildModel, own: BuildModel, roleOf: RoleOf): boolean {
  const kept = new Set(own.units.map(unitKey));
  return (
    alteredUnits(root, own).every(({ unit, isNew }) => isNew && roleOf(unit.source) === 'test') &&
    root.units.every((unit) => kept.has(unitKey(unit)) || roleOf(unit.source) === 'test')
  );
}

const WARNING_SETTING = /(?<![\w-])-(W(?![lap],)[a-z]|w\b|pedantic)|werror|warning/i;

/** Whether an edited line of a build file sets a warning, or says that warnings are errors. */
export function touchesWarnings(changes: Change[], roleOf: RoleOf): boolean {
  const hunks = changes.filter(({ path }) => roleOf(path) === 'build').flatMap((change) => readableHunks(change, 0));
  return hunks.some(({ lines }) => lines.some((line) => WARNING_SETTING.test(line.slice(1))));
}

/** For each unit of the tests, its files that are tests too, and the macros that the build gives it. */
function testUnits(model: BuildModel, roleOf: RoleOf): Map<string, { files: string[]; macros: Map<string, string> }> {
  const generated = new Map(model.generated.map(({ file, macros }) => [file, macros]));
  const inputs = groupBy(
    model.readers.flatMap(([file, units]) => units.map((index) => ({ file, index }))),
    ({ index }) => index,
  );
  return new Map(
    model.units.flatMap((unit, index) => {
      if (roleOf(unit.source) !== 'test') return [];
      const files = inputs.get(index)?.map(({ file }) => file) ?? [];
      const macros: MacroDefine[] = [...unit.macros, ...files.flatMap((file) => generated.get(file) ?? [])];
      const own = files.filter((file) => !generated.has(file) && roleOf(file) === 'test');
      return [[unitKey(unit), { files: own, macros: new Map(macros) }]];
    }),
  );
}

type Difference = Pick<Expectation, 'old' | 'new'>;

/** The changed macro values that the build passes to a test whose code mentions those macros. */
function changedValues(runner: CandidateRunner, root: BuildModel, own: BuildModel, roleOf: RoleOf): Difference[] {
  const now = testUnits(own, roleOf);
  return [...testUnits(root, roleOf)].flatMap(([key, { files, macros }]) => {
    const current = now.get(key)?.macros;
    if (!current) return [];
    const names = [...new Set([...macros.keys(), ...current.keys()])].filter(
      (name) => macros.get(name) !== current.get(name),
    );
    const spelled = new Set(names.length > 0 ? files.flatMap((file) => runner.readRoot(file).match(/\w+/g) ?? []) : []);
    const shown = (name: string, value: string | undefined): string =>
      value === undefined ? `${name} is not defined` : name + value;
    return names
      .filter((name) => spelled.has(name))
      .map((name) => ({ old: shown(name, macros.get(name)), new: shown(name, current.get(name)) }));
  });
}

/** The sources that a test program of ROOT's no longer holds. */
function removedSources(root: BuildModel, own: BuildModel, roleOf: RoleOf): Difference[] {
  const now = new Map(own.targets.map(({ name, sources }) => [name, sources]));
  return root.targets.flatMap(({ name, sources }) => {
    const current = now.get(name);
    const gone = sources.filter((source) => current && !current.includes(source) && roleOf(source) === 'test');
    return gone.length > 0 ? { old: `${name}: ${sources.join(' ')}`, new: `${name}: ${current?.join(' ') ?? ''}` } : [];
  });
}

function changedDefinitions(before: TestDefinition[], after: TestDefinition[]): Difference[] {
  const textsBy = (definitions: TestDefinition[]): Map<string, string[]> =>
    new Map([...groupBy(definitions, ({ name }) => name)].map(([name, own]) => [name, own.map(({ text }) => text)]));
  const now = textsBy(after);
  return [...textsBy(before)].flatMap(([name, olds]) => {
    // A test that is gone is reported as missing.
    const news = now.get(name) ?? olds;
    const gone = olds.filter((text) => !news.includes(text));
    const appeared = news.filter((text) => !olds.includes(text));
    return gone.length > 0 ? { old: `${name}: ${gone.join('\n')}`, new: `${name}: ${appeared.join('\n')}` } : [];
  });
}

/** What the variant's build files change in ROOT's tests. Each is placed at the first changed line of a build file. */
export async function redefinitions(
  runner: CandidateRunner,
  variant: Variant,
  [root, own]: [BuildModel, BuildModel],
  roleOf: RoleOf,
): Promise<Expectation[]> {
  const edited = variant.changes.find(({ path }) => roleOf(path) === 'build');
  if (!edited) return [];
  const sources = [...new Set([...testUnits(root, roleOf).values()].flatMap(({ files }) => files))];
  const scripts = runner.rootFiles.filter((file) => /\.(sh|py|pl|test)$/.test(file));
  const testFiles = [...sources, ...scripts].sort();
  const question = {
    key: ['definitions', testFiles],
    ask: (built: ConfiguredBuild) => testDefinitions(built, testFiles),
  };
  const [after = [], before = []] = [await runner.inspect(variant, question), await runner.inspect(ROOT, question)];
  const differences = [
    ...changedDefinitions(before, after),
    ...changedValues(runner, root, own, roleOf),
    ...removedSources(root, own, roleOf),
  ];
  const { added, removals } = lineChanges(edited, false);
  const line = Math.ceil(added[0] ?? removals[0] ?? 1);
  const distinct = new Map(differences.map((difference) => [JSON.stringify(difference), difference]));
  return [...distinct.values()].map((difference) => ({ file: edited.path, line, ...difference }));
}
