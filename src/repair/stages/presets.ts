// What sets one candidate apart from the next: its model, its edit format and its context.
import type { RepairOptions } from '../options.js';
import { inTurn } from '../run-context.js';

export type EditFormat = 'search-replace' | 'unified-diff' | 'edit-file';

/** The code that a candidate starts from: the first `entities` of a list, with `margin` lines around each. */
export interface CodeContext {
  from: 'shortlist' | 'ranking' | 'both';
  entities: number;
  margin: number;
}

export interface CandidatePlan {
  model: string;
  format: EditFormat;
  context: CodeContext;
}

interface Preset {
  candidates: number;
  role: 'patch' | 'one-shot';
  /** Stops once two candidates are the same verified patch. */
  untilAgreed?: true;
  /** Agents build, and builds use every core, so only one-shot edits are made side by side. */
  atOnce: number;
}

export const PRESETS: Record<RepairOptions['preset'], Preset> = {
  default: { candidates: 4, role: 'patch', untilAgreed: true, atOnce: 1 },
  infcode: { candidates: 10, role: 'patch', atOnce: 1 },
  cortexa: { candidates: 32, role: 'one-shot', atOnce: 4 },
};

/** One agent in five starts from no code, in case the localization is wrong. */
const AGENT_CONTEXTS: CodeContext[] = [
  { from: 'shortlist', entities: 5, margin: 5 },
  { from: 'both', entities: 8, margin: 15 },
  { from: 'shortlist', entities: 0, margin: 0 },
  { from: 'ranking', entities: 5, margin: 5 },
  { from: 'shortlist', entities: 2, margin: 60 },
];

/** Sixteen, so that a single model in two formats is not asked the same thing twice. */
const ONE_SHOT_CONTEXTS: CodeContext[] = [10, 40, 3, 100].flatMap((margin): CodeContext[] => [
  { from: 'shortlist', entities: 6, margin },
  { from: 'both', entities: 12, margin },
  { from: 'shortlist', entities: 2, margin },
  { from: 'ranking', entities: 8, margin },
]);

export function candidatePlans({ preset, candidates, models, parts }: RepairOptions): CandidatePlan[] {
  const { role, candidates: usual } = PRESETS[preset];
  return Array.from({ length: parts.selector ? (candidates ?? usual) : 1 }, (_, index) => {
    const round = Math.floor(index / models.length);
    const model = inTurn(models, index);
    return role === 'patch'
      ? { model, format: inTurn(['search-replace', 'unified-diff'], round), context: inTurn(AGENT_CONTEXTS, index) }
      : {
          model,
          format: inTurn(['search-replace', 'edit-file'], round),
          context: inTurn(ONE_SHOT_CONTEXTS, Math.floor(round / 2)),
        };
  });
}

const SOURCES = { shortlist: 'the shortlist', ranking: 'the ranking', both: 'shortlist and ranking' };

export const contextText = ({ from, entities, margin }: CodeContext): string =>
  entities === 0 ? 'no code' : `top ${entities} of ${SOURCES[from]}, ±${margin} lines`;
