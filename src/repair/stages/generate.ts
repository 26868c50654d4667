import pLimit from 'p-limit';
import { z } from 'zod';
import { loadRole, notice } from '../../config/roles.js';
import type { CandidateReport } from '../../config/selection.js';
import { converse, roomFor } from '../agent/conversation.js';
import { serverTools } from '../agent/toolbox.js';
import type { Trajectory } from '../record/trajectory.js';
import { judge } from '../server/judge.js';
import { diffOfEdit, workspaceName } from '../server/workspace.js';
import { inTurn, type Sitting } from '../sitting.js';
import { readExcerpts, widened } from './excerpts.js';
import type { Entity, Localization } from './localize.js';
import { checkedSubmit, patchSubmission, plainSubmit, runReproduction } from './patch-tools.js';
import { type Context, PRESETS, type Variant, variantsOf } from './presets.js';
import type { Reproduction, Toolchain } from './reproduce.js';

/** What the stages before have found. */
export interface Briefing {
  toolchain: Toolchain | undefined;
  reproduction: Reproduction | undefined;
  localization: Localization;
}

export interface Candidate extends Variant {
  /** Its trajectory's name. */
  name: string;
  /** A diff, or the text of an edit that did not apply. */
  patch: string;
  summary: string;
}

function entitiesOf({ from, entities }: Context, { shortlist, ranking }: Localization): Entity[] {
  const lists = { shortlist, ranking: ranking.length > 0 ? ranking : shortlist, both: [...shortlist, ...ranking] };
  return lists[from].slice(0, entities);
}

/** A one-shot edit has no second turn in which to be told to use the tool, so one written as plain text counts too. */
async function unappliedEdit(sitting: Sitting, { name, turns: [turn] }: Trajectory): Promise<string> {
  const sent = z.object({ patch: z.string() }).safeParse(turn?.calls[0]?.input).data?.patch;
  const edit = sent ?? turn?.text;
  return (edit && (await diffOfEdit(sitting, workspaceName(sitting, name), edit))) ?? sent ?? '';
}

async function write(sitting: Sitting, briefing: Briefing, variant: Variant, index: number): Promise<Candidate[]> {
  const { toolchain, reproduction, localization } = briefing;
  const role = loadRole(PRESETS[sitting.request.preset].role);
  const name = `${role.name}-${index}`;
  if (sitting.stopped && !sitting.record.trajectory(name)) return [];
  const model = inTurn(sitting.models, index);
  const entities = entitiesOf(variant.context, localization);
  const excerpts = await readExcerpts(sitting, widened(entities, variant.context.margin), roomFor(model));
  const trajectory = await converse(sitting, {
    name,
    role,
    model,
    values: { toolchain, reproduction, trace: localization.trace, entities, excerpts, format: notice(variant.format) },
    ...(role.name === 'patch'
      ? {
          tools: [
            ...serverTools(sitting, role.tools),
            ...(reproduction ? [runReproduction(sitting, reproduction)] : []),
          ],
          submit: checkedSubmit(sitting, reproduction),
        }
      : { tools: serverTools(sitting, role.tools, { ApplyPatch: { dryRun: false } }), submit: plainSubmit() }),
  });
  if (trajectory.turns.length === 0) return [];
  const patch = trajectory.diff || (role.name === 'one-shot' ? await unappliedEdit(sitting, trajectory) : '');
  const summary = patchSubmission.optional().parse(trajectory.submitted)?.summary ?? '';
  sitting.emit({
    type: 'finding',
    message: `Candidate ${index}: ${summary || (patch ? 'an edit with no summary' : 'no change')}`,
  });
  return [{ ...variant, name, patch, summary }];
}

async function twoAgree(sitting: Sitting, candidates: Candidate[], { reproduction }: Briefing): Promise<boolean> {
  if (candidates.length < 2 || !reproduction) return false;
  const trial = { candidates: candidates.map(({ patch }) => patch), reproduction };
  const agreed = async (finalists: number): Promise<CandidateReport[]> => {
    const selection = await judge(sitting, { ...trial, finalists }, sitting.supervision);
    return selection.candidates.filter(({ status, votes = 1 }) => status === 'valid' && votes >= 2);
  };
  return (await agreed(0)).length > 0 && (await agreed(1)).some(({ verdict }) => verdict === 'verified');
}

export async function generate(sitting: Sitting, briefing: Briefing): Promise<Candidate[]> {
  if (!sitting.stopped) sitting.emit({ type: 'stage', stage: 'generate' });
  const { untilAgreed, atOnce } = PRESETS[sitting.request.preset];
  const variants = variantsOf(sitting.request);
  if (!untilAgreed) {
    const limit = pLimit(atOnce);
    const writing = variants.map((variant, index) => limit(() => write(sitting, briefing, variant, index)));
    // An error is thrown only once nothing is left that could still write to the record.
    await Promise.allSettled(writing);
    return (await Promise.all(writing)).flat();
  }
  const candidates: Candidate[] = [];
  for (const [index, variant] of variants.entries()) {
    if (!sitting.stopped && (await twoAgree(sitting, candidates, briefing))) {
      sitting.emit({ type: 'finding', message: 'Two candidates agree on a verified patch' });
      break;
    }
    candidates.push(...(await write(sitting, briefing, variant, index)));
  }
  return candidates;
}
