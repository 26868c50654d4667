import type { Test } from '../schemas/selection.js';
import { decodeText } from '../support/text.js';
import { type SandboxContext, sandboxOf } from '../sandbox/use-sandbox.js';
import type { BuildEnvironment } from '../toolchain/building/environment.js';
import { editsOf } from '../toolchain/changes/changed-files.js';
import type { ConfiguredBuild, PinnedConfiguration } from '../toolchain/configuring/configure.js';
import { dependencyStamp } from '../toolchain/dependencies/stamp.js';
import type { BuildChoices, TestRequest } from '../toolchain/model.js';
import { readRepositoryConfig } from '../toolchain/configuring/repository-config.js';
import { type Change, withoutRenames } from '../workspace/change.js';
import type { Copy, Manifest } from '../workspace/copy.js';
import { type BuildTree, freshTree, type Variant } from './build-tree.js';
import { type Cacheable, changesKey, type Memoize, openResultCache } from './result-cache.js';
import {
  type BuildRun,
  buildRunOf,
  checkOnRoot,
  type ReproductionRun,
  runOwnTest,
  runSuite,
  type SuiteRun,
  type OwnTestRun,
} from './runs.js';

export const ROOT: Variant = { changes: [] };

/** A query about a build, with a key under which its answer is cached. */
export interface CachedQuery<Subject, Answer> {
  key: unknown[];
  ask: (subject: Subject) => Promise<Answer>;
}

const NEAREST_TARGETS = 2;

type NearestResult = Cacheable & { targets?: string[]; within?: TestRequest };

interface OpenTree extends BuildTree {
  key: string;
  /** Whether any test has run in it. */
  isUsed: boolean;
  /** The sets of targets whose tests have run in it. */
  tested: Set<string>;
}

const variantKey = ({ changes, counting }: Variant): string => JSON.stringify([changesKey(changes), counting]);

/**
 * Builds and runs ROOT in one copy and the candidates in another, which is emptied for each variant. Every run is
 * cached by the content that it ran on, so asking again costs nothing.
 */
export class CandidateRunner {
  /** The candidate that progress messages name. */
  subject = '';
  readonly #memoize: Memoize;
  readonly #regenerates: boolean;
  readonly #originals: Manifest['files'];
  readonly #trees = new Map<Copy, OpenTree>();
  #copyForRoot: Copy | undefined;

  constructor(
    readonly sandboxContext: SandboxContext,
    private readonly copies: { root: Copy; candidates: Copy },
    private readonly choices: BuildChoices,
  ) {
    const config = readRepositoryConfig(sandboxContext.project.root);
    this.#regenerates = config.regenerate !== undefined;
    this.#originals = copies.root.readManifest().files;
    this.#memoize = openResultCache(copies.candidates, [
      sandboxContext.project.settings.sandbox,
      config,
      choices,
      dependencyStamp(sandboxContext.project.root, this.rootFiles),
    ]);
  }

  get rootFiles(): string[] {
    return [...this.#originals.keys()];
  }

  /** Empty for a file that ROOT lacks. */
  readRoot(path: string): string {
    const original = this.#originals.get(path);
    return original ? decodeText(this.copies.root.original(original).bytes) : '';
  }

  /** How ROOT configures. `listsTests` is false where the build system starts its tests itself. */
  configuration(): Promise<{ pinned?: PinnedConfiguration | undefined; listsTests: boolean; hitLimit: boolean }> {
    return this.#memoize(['configuration'], async () => {
      const { configured, buildEnv } = (await this.#open(ROOT, 'configuring', false, true)).build;
      return {
        pinned: configured && { system: configured.system.name, options: configured.options, notes: configured.notes },
        listsTests: configured?.driver.testCommands !== undefined,
        hitLimit: buildEnv.hitLimit,
      };
    });
  }

  /**
   * Builds are compared by their paths. If the sandbox can't mount both copies at the same path, ROOT is built in the
   * candidates' copy.
   */
  async #rootCopy(): Promise<Copy> {
    const { root, candidates } = this.copies;
    const sourceOf = async (copy: Copy): Promise<string> => (await sandboxOf(this.sandboxContext, copy)).layout.source;
    return (this.#copyForRoot ??= (await sourceOf(root)) === (await sourceOf(candidates)) ? root : candidates);
  }

  async #open(variant: Variant, doing: string, unused = false, isFirst = false): Promise<OpenTree> {
    const { pinned } = isFirst ? { pinned: undefined } : await this.configuration();
    const isRoot = variant.changes.length === 0;
    const [copy, subject] = isRoot ? [await this.#rootCopy(), 'ROOT'] : [this.copies.candidates, this.subject];
    const { signal, onProgress } = this.sandboxContext;
    signal?.throwIfAborted();
    onProgress?.({ message: `${subject}: ${doing}` });
    const key = variantKey(variant);
    const held = this.#trees.get(copy);
    if (held?.key === key && !(unused && held.isUsed)) return held;
    this.#trees.delete(copy);
    const sandboxContext: SandboxContext = {
      ...this.sandboxContext,
      onProgress: (step) => onProgress?.({ ...step, message: `${subject}: ${step.message}` }),
    };
    const tree = await freshTree(sandboxContext, copy, variant, this.choices, pinned);
    const opened = { ...tree, key, isUsed: false, tested: new Set<string>() };
    this.#trees.set(copy, opened);
    return opened;
  }

  /** A Test's own code may write anywhere, and a tree whose files it has changed is not used again. */
  async #withTest<T>(variant: Variant, doing: string, run: (tree: BuildTree) => Promise<T>): Promise<T> {
    const tree = await this.#open(variant, doing);
    const { copy } = tree.build.buildEnv.location;
    const before = changesKey(copy.changes());
    tree.isUsed = true;
    const result = await run(tree);
    if (changesKey(copy.changes()) !== before) this.#trees.delete(copy);
    return result;
  }

  reproduction(test: Test, issue: string | undefined): Promise<ReproductionRun> {
    return this.#memoize(['reproduction', test, issue], () =>
      this.#withTest(ROOT, 'checking the reproduction', (tree) => checkOnRoot(tree, test, issue, this.sandboxContext)),
    );
  }

  test<Found = undefined>(
    variant: Variant,
    test: Test,
    { attempt = 1, question }: { attempt?: number; question?: CachedQuery<BuildEnvironment, Found> } = {},
  ): Promise<OwnTestRun<Found>> {
    return this.#memoize(['test', variantKey(variant), test, attempt, question?.key], () =>
      this.#withTest(variant, 'running a test', (tree) => runOwnTest(tree, variant, test, question?.ask)),
    );
  }

  /** Runs the project's tests. With `unused`, that happens in a tree in which no test has run before. */
  suite(variant: Variant, request: TestRequest, { attempt = 1, unused = false } = {}): Promise<SuiteRun> {
    return this.#memoize(['suite', variantKey(variant), request, attempt, unused], async () => {
      const which = request.only?.map(({ name }) => name) ?? request.targets;
      const tree = await this.#open(variant, `running ${which?.slice(0, 3).join(', ') ?? 'all tests'}`, unused);
      tree.isUsed = true;
      if (!request.only && !request.omitted?.length) tree.tested.add(String(request.targets));
      return runSuite(tree, variant, withKnownTargets(tree, request));
    });
  }

  /** Builds ROOT, and runs its tests only where that is the one way to have them built. */
  async rootBuild(targets?: string[]): Promise<BuildRun> {
    if (!(await this.configuration()).listsTests) return this.suite(ROOT, { targets }, { unused: true });
    return this.#memoize(['build', targets], async () => {
      const tree = await this.#open(ROOT, 'building');
      return buildRunOf(tree.build, await tree.build.build(withKnownTargets(tree, { targets }).targets));
    });
  }

  /** Asks something of a variant whose `targets`, or all, are built. Undefined if it does not configure. */
  async inspect<Answer>(
    variant: Variant,
    question: CachedQuery<ConfiguredBuild, Answer>,
    targets?: string[],
  ): Promise<Answer | undefined> {
    const { answer } = await this.#memoize(['inspect', variantKey(variant), question.key, targets], async () => {
      const tree = await this.#open(variant, 'looking into the build');
      const { build, tested } = tree;
      if (!build.configured) return { answer: undefined, hitLimit: build.buildEnv.hitLimit };
      if (!tested.has(String(targets))) {
        const request = withKnownTargets(tree, { targets });
        tree.isUsed ||= build.configured.system.inSource;
        await (build.configured.system.inSource ? build.test(request) : build.build(request.targets));
        tested.add(String(targets));
      }
      return { answer: await question.ask(build.configured), hitLimit: build.buildEnv.hitLimit };
    });
    return answer;
  }

  /** The two nearest test programs. Where one program is the whole suite, or no program is near, the nearest test files. */
  async nearestTests(changes: Change[]): Promise<{ targets: string[] | undefined; within?: TestRequest | undefined }> {
    const { targets, within } = await this.#memoize<NearestResult>(['nearest', changesKey(changes)], async () => {
      const { build } = await this.#open({ changes }, 'finding the nearest tests');
      const { hitLimit } = build.buildEnv;
      const edits = editsOf(changes);
      const nearest = build.nearestTargets(
        edits.map(({ file }) => file),
        edits.map(({ code }) => code).join('\n'),
      );
      if (nearest.length > 0 && build.testTargets().length > 1)
        return { targets: nearest.slice(0, NEAREST_TARGETS), hitLimit };
      const { targets: own, ...files } = build.nearestTests(edits);
      return own?.length ? { targets: own, within: files, hitLimit } : { hitLimit };
    });
    return { targets, within };
  }

  /** In a variant, the tests that `edits` add or change. Where none can be told apart, all of its tests. */
  async editedTests(
    changes: Change[],
    edits: Change[],
  ): Promise<{ targets: string[] | undefined; within?: TestRequest | undefined }> {
    const { targets, within } = await this.#memoize<NearestResult>(
      ['edited', changesKey(changes), changesKey(edits)],
      async () => {
        const { build } = await this.#open({ changes }, 'finding the edited tests');
        const { targets: own, ...files } = build.nearestTests(editsOf(edits));
        return { ...(files.files.length > 0 && { targets: own, within: files }), hitLimit: build.buildEnv.hitLimit };
      },
    );
    return { targets, within };
  }

  /** The files that differ from ROOT's once the `regenerate` command has run, with their content in base 64. */
  async #afterRegenerating(changes: Change[]): Promise<{ path: string; content?: { mode: number; base64: string } }[]> {
    const { files } = await this.#memoize(['regenerate', changesKey(changes)], async () => {
      const { buildEnv } = (await this.#open({ changes }, 'regenerating', true)).build;
      const changed = withoutRenames(buildEnv.location.copy.changes()).map(({ path, after }) => {
        return { path, content: after && { mode: after.mode, base64: after.bytes.toString('base64') } };
      });
      return { files: changed, hitLimit: buildEnv.hitLimit };
    });
    return files;
  }

  /**
   * The changes, plus the output of the `regenerate` command. Files that it also changes in an unpatched ROOT are left
   * out.
   */
  async regenerated(changes: Change[]): Promise<Change[]> {
    if (!this.#regenerates) return changes;
    const anyway = new Set((await this.#afterRegenerating([])).map((file) => JSON.stringify(file)));
    const files = await this.#afterRegenerating(changes);
    const renames = changes.filter(({ from }) => from !== undefined);
    const renamed = new Set(withoutRenames(renames).map(({ path }) => path));
    const others = files
      .filter(
        (file) =>
          !renamed.has(file.path) &&
          (!anyway.has(JSON.stringify(file)) || changes.some(({ path }) => path === file.path)),
      )
      .map(({ path, content }): Change => {
        const original = this.#originals.get(path);
        const after = content && { mode: content.mode, bytes: Buffer.from(content.base64, 'base64') };
        return { path, before: original && this.copies.root.original(original), after };
      });
    return [...renames, ...others];
  }
}

/** The request without the targets that this tree lacks, since another variant may have named them. */
function withKnownTargets({ build }: BuildTree, request: TestRequest): TestRequest {
  const { driver } = build.configured ?? {};
  if (!driver?.knowsAllTargets) return request;
  const names = new Set(driver.targets().map(({ name }) => name));
  const only = request.only?.filter(({ target }) => target === undefined || names.has(target));
  return { ...request, only, targets: request.targets?.filter((name) => names.has(name)) };
}
