import type { CandidateReport, RegressionCheck, Selection, Test } from '../schemas/selection.js';
import { diffOf } from '../workspace/patch/diff.js';
import type { CandidateRunner } from './candidate-runner.js';
import { disputedTests, setAsideBy } from './extra-tests.js';
import type { AppliedCandidate, RefusedCandidate } from './prune.js';
import { checkRegressionTest } from './regression-test.js';
import type { TrialContext } from './project-tests.js';
import type { ReproductionRun } from './runs.js';
import { isViable, judgeFinalist, screen, type Trial } from './trial.js';
import { countTests, type JudgingCriteria, reportOf, statusOf } from './verdict.js';

export interface CandidateChecks {
  reproduction?: Test | undefined;
  extraTests: Test[];
  issue?: string | undefined;
  /** How many of the best candidates get the whole suite. */
  finalists: number;
}

type Status = CandidateReport['status'];

/**
 * The candidates of one selection, and what is known of each. `selection` may be called even if `judge` was
 * interrupted.
 */
export class CandidatePool {
  readonly #applied: AppliedCandidate[];
  /** One for each distinct content. */
  readonly #trials: Trial[];
  readonly #screened = new Set<Trial>();
  readonly #lengths: Map<Trial, number>;
  #reproduction: ReproductionRun | undefined;
  #disputed: number[] = [];

  constructor(
    private readonly entries: (AppliedCandidate | RefusedCandidate)[],
    private readonly checks: CandidateChecks,
  ) {
    this.#applied = entries.filter((entry) => 'changes' in entry);
    this.#trials = this.#applied
      .filter((entry) => this.#applied.find(({ content }) => content === entry.content) === entry)
      .map((entry) => ({ ...entry, stages: ['prune'] }));
    this.#lengths = new Map(this.#trials.map((trial) => [trial, diffOf(trial.changes).length]));
  }

  get #criteria(): JudgingCriteria {
    const setAside = setAsideBy(this.#withExtraTests, this.#disputed);
    return { reproduction: this.#reproduction, setAside, disputed: this.#disputed };
  }

  get #withExtraTests(): Trial[] {
    return this.#trials.filter((trial) => isViable(trial) && trial.extraTests);
  }

  /**
   * The trial whose results stand for a candidate: the first with the same canonical form, unless that one fails. A
   * name or a comment can decide whether code compiles, so the candidate is then run itself, and is reported separately
   * if its result differs.
   */
  #trialFor({ content, canonical }: AppliedCandidate): Trial | undefined {
    const alike = this.#trials.filter((trial) => trial.canonical === canonical);
    const at = alike.findIndex((trial) => trial.content === content);
    const own = alike[at];
    const criteria = { reproduction: this.#reproduction, setAside: [], disputed: [] };
    const representsIt = (earlier: Trial): boolean =>
      own && this.#screened.has(own)
        ? !isViable(own) && statusOf(earlier, criteria) === statusOf(own, criteria)
        : isViable(earlier);
    return alike.slice(0, at).find(representsIt) ?? own;
  }

  get #distinct(): Trial[] {
    return this.#trials.filter((trial) => this.#trialFor(trial) === trial);
  }

  /** Counts the candidates with the same fix. One that has failed does not count towards one that has not. */
  #votesFor(trial: Trial): number {
    const counts = (other: Trial | undefined): boolean => !isViable(trial) || (other !== undefined && isViable(other));
    return this.#applied.filter((entry) => entry.fix === trial.fix && counts(this.#trialFor(entry))).length;
  }

  /** The most frequent first, then the simplest. */
  #inOrder(trials: Trial[]): Trial[] {
    const votes = new Map(trials.map((trial) => [trial, this.#votesFor(trial)]));
    const by = (values: Map<Trial, number>, a: Trial, b: Trial): number => (values.get(a) ?? 0) - (values.get(b) ?? 0);
    return trials.toSorted((a, b) => by(votes, b, a) || a.size - b.size || by(this.#lengths, a, b));
  }

  /** If the ranking is empty, `fallback` is the best candidate that builds. */
  #standings(): { ranking: Trial[]; fallback: Trial | undefined } {
    const [criteria, ordered] = [this.#criteria, this.#inOrder(this.#distinct)];
    const having = (...statuses: Status[]): Trial[] =>
      statuses.flatMap((status) => ordered.filter((trial) => statusOf(trial, criteria) === status));
    const ranking = having('valid', 'changes-expectation');
    return { ranking, fallback: ranking.length > 0 ? undefined : having('not-judged', 'regresses', 'still-fails')[0] };
  }

  #contextFor(runner: CandidateRunner): TrialContext {
    return { runner, reproduction: this.#reproduction?.check.reproduces ? this.#reproduction : undefined };
  }

  /** After `judge`: checks a test that `patch` adds to the selected candidate. `root` holds ROOT's files. */
  async checkTest(runner: CandidateRunner, root: string, patch: string): Promise<RegressionCheck | undefined> {
    const [best] = this.#standings().ranking;
    return best && checkRegressionTest(this.#contextFor(runner), best, root, patch);
  }

  async judge(runner: CandidateRunner): Promise<void> {
    const { reproduction: test, issue, extraTests, finalists } = this.checks;
    this.#reproduction = test && (await runner.reproduction(test, issue));
    const context = this.#contextFor(runner);
    const needsScreening = (trial: Trial): boolean =>
      !this.#screened.has(trial) && (!trial.isCosmetic || context.reproduction !== undefined);
    const copiesOf = (trial: Trial): number => this.#applied.filter((entry) => this.#trialFor(entry) === trial).length;
    while (true) {
      const [unscreened] = this.#inOrder(this.#distinct.filter(needsScreening));
      if (unscreened) {
        await screen(context, unscreened, extraTests);
        this.#screened.add(unscreened);
        continue;
      }
      this.#disputed = await disputedTests(runner, extraTests, this.#withExtraTests, copiesOf);
      const { ranking, fallback } = this.#standings();
      const best = [fallback ?? ranking].flat().slice(0, finalists);
      const next = best.find(({ stages }) => !stages.includes('all-tests'));
      if (!next) return;
      await judgeFinalist(context, next);
    }
  }

  selection(): Omit<Selection, 'checkout'> {
    const criteria = this.#criteria;
    const { ranking, fallback } = this.#standings();
    const candidates = this.entries.map((entry): CandidateReport => {
      if (!('changes' in entry)) return { ...entry, stages: ['prune'] };
      const trial = this.#trialFor(entry) ?? { ...entry, stages: [] };
      const report = reportOf(trial, criteria, this.#votesFor(trial));
      if (trial.index === entry.index || report.status === 'no-op') return report;
      const stages = this.#trials.find(({ index }) => index === entry.index)?.stages ?? ['prune'];
      return { status: 'duplicate', duplicateOf: trial.index, stages };
    });
    const [selected] = ranking;
    const best = selected ?? fallback;
    const report = selected && candidates[selected.index];
    const { run } = best?.tests?.submitted ?? {};
    return {
      selected: selected?.index ?? null,
      verdict: report?.verdict ?? 'none',
      gaps: report?.gaps ?? [candidates.length > 0 ? 'No candidate is usable.' : 'No candidate was given.'],
      tests: countTests(run?.tests ?? []),
      candidates,
      ranking: ranking.map(({ index }) => index),
      fallback: fallback?.index,
      patch: best && diffOf(best.changes),
      reproduction: this.#reproduction?.check,
      ...(criteria.setAside.length > 0 && { setAside: criteria.setAside }),
      ...(criteria.disputed.length > 0 && { disputed: criteria.disputed }),
      build: run?.toolchain,
    };
  }
}
