import { z } from 'zod';
import { digest } from '../../support/digest.js';
import { promptNotice } from '../../roles/roles.js';
import { runRole } from '../agent/conversation.js';
import { accepted, localTool, serverTools } from '../agent/tools.js';
import { roleFor } from '../presets.js';
import type { Ballot } from '../record/findings.js';
import { inTurn, type RunContext } from '../run-context.js';
import { type Finalist, selectorValues, finalistsDigest } from './finalists.js';
import type { IssueAnalysis } from './generate.js';

/** A model favours some positions in a list, so it is asked more than once, with the candidates in different orders. */
const BALLOTS = 3;

const voteSchema = z.object({ candidate: z.int().min(0), reason: z.string() });

/** Shuffles by the seed, then rotates by one position for each ballot, so that no finalist is always first. */
export function ballotOrder(finalists: Finalist[], seed: number, ballot: number): Finalist[] {
  const sortKey = ({ index }: Finalist): string => digest(`${seed} ${index}`);
  const shuffled = finalists.toSorted((a, b) => sortKey(a).localeCompare(sortKey(b)));
  return shuffled.map((_, place) => inTurn(shuffled, place + ballot));
}

const votesFor = ({ index }: Finalist, ballots: Ballot[]): number =>
  ballots.filter(({ candidate }) => candidate === index).length;

/**
 * Sorts best first. A tie goes to the fix that more candidates made, and then to the smaller one. With no ballots,
 * SelectPatch's order is kept.
 */
export function standings(finalists: Finalist[], ballots: Ballot[]): Finalist[] {
  if (ballots.length === 0) return finalists;
  return finalists.toSorted(
    (a, b) =>
      votesFor(b, ballots) - votesFor(a, ballots) ||
      (b.report.votes ?? 1) - (a.report.votes ?? 1) ||
      (a.report.size ?? 0) - (b.report.size ?? 0),
  );
}

export async function vote(run: RunContext, analysis: IssueAnalysis, finalists: Finalist[]): Promise<Ballot[]> {
  const role = roleFor(run.request, 'selector');
  const ballots: Ballot[] = [];
  for (let round = 0; round < BALLOTS && !finalists.some((one) => votesFor(one, ballots) > BALLOTS / 2); round++) {
    const shown = ballotOrder(finalists, run.request.seed, round);
    const model = inTurn(run.models, round);
    const { submitted } = await runRole(run, {
      name: `vote-${finalistsDigest(shown)}-${round}`,
      role,
      model,
      values: { vote: true, ...(await selectorValues(run, analysis, shown, model)) },
      tools: serverTools(
        run,
        role.tools.filter((name) => run.server.tools.some((tool) => tool.name === name && tool.readOnly)),
      ),
      submit: localTool('SubmitVote', voteSchema, (cast) =>
        cast.candidate < shown.length
          ? accepted(cast)
          : { text: promptNotice('no-such-candidate', { last: shown.length - 1 }), isError: true },
      ),
    });
    const cast = voteSchema.optional().parse(submitted);
    if (!cast) continue;
    const candidate = inTurn(shown, cast.candidate).index;
    ballots.push({ model: model.id, order: shown.map(({ index }) => index), candidate, reason: cast.reason });
    run.emit({ type: 'finding', message: `A vote for candidate ${candidate}` });
  }
  return ballots;
}
