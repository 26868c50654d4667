// The presets, and what sets one candidate apart from the next: its model, its edit format and its context.
import { loadRole, type Role, type RoleName } from '../roles/roles.js';
import type { RepairOptions } from './options.js';
import { inTurn } from './run-context.js';

export type EditFormat = 'search-replace' | 'unified-diff' | 'edit-file' | 'shell';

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
  role: 'patch' | 'one-shot' | 'shell';
  /**
   * Each candidate's agent is told why earlier ones failed, and generation stops once two are the same verified patch.
   */
  untilAgreed?: true;
  /**
   * How many candidates are written at once. An agent's builds use every core, so only one-shot edits run in parallel.
   */
  atOnce: number;
  /** Overrides the turn limits in the roles' files, which are those of the papers. */
  turns?: Partial<Record<RoleName, number>>;
  reasoning?: true;
  /** The budget that applies if the user gives none. */
  budget?: RepairOptions['budget'];
}

const USUAL_BUDGET = { cost: 10, minutes: 120 };

export const PRESETS: Record<RepairOptions['preset'], Preset> = {
  default: {
    candidates: 4,
    role: 'patch',
    untilAgreed: true,
    atOnce: 1,
    turns: { reproducer: 60, localizer: 20, patch: 250, selector: 20 },
    reasoning: true,
    budget: USUAL_BUDGET,
  },
  infcode: { candidates: 10, role: 'patch', atOnce: 1 },
  cortexa: { candidates: 32, role: 'one-shot', atOnce: 4 },
  shell: { candidates: 1, role: 'shell', atOnce: 1, reasoning: true, budget: USUAL_BUDGET },
};

/** The shell preset is the baseline: one agent, and none of the other parts. */
export function withPresetParts<Options extends RepairOptions>(options: Options): Options {
  const parts = { intent: false, structure: false, reproducer: false, selector: false };
  return options.preset === 'shell' ? { ...options, parts, regressionTest: false } : options;
}

export function roleFor({ preset }: RepairOptions, name: RoleName): Role {
  const role = loadRole(name);
  return { ...role, turns: PRESETS[preset].turns?.[name] ?? role.turns };
}

const NO_CODE: CodeContext = { from: 'shortlist', entities: 0, margin: 0 };

/** One agent in five starts from no code, in case the localization is wrong. */
const AGENT_CONTEXTS: CodeContext[] = [
  { from: 'shortlist', entities: 5, margin: 5 },
  { from: 'both', entities: 8, margin: 15 },
  NO_CODE,
  { from: 'ranking', entities: 5, margin: 5 },
  { from: 'shortlist', entities: 2, margin: 60 },
];

/** There are sixteen, so that one model with two edit formats gets 32 different prompts. */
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
    if (role === 'shell') return { model, format: 'shell', context: NO_CODE };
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
