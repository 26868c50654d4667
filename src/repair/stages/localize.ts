import { z } from 'zod';
import { promptNotice } from '../../roles/roles.js';
import { maxPartCharacters, runRole } from '../agent/conversation.js';
import { accepted, localTool, type RoleTool, serverTools } from '../agent/tools.js';
import { roleFor } from '../presets.js';
import { type LocatedEntity, entitySchema, type Reproduction } from '../record/findings.js';
import { inTurn, type RunContext } from '../run-context.js';
import { testOf } from '../server/judge.js';
import { readExcerpts, widened } from './excerpts.js';
import { RANKED, type IntentRanking } from './prepare.js';

const entities = z.array(entitySchema);

export interface Localization {
  /** The Localizer's entities or, where it named none, the head of the ranking. */
  shortlist: LocatedEntity[];
  byAgent: boolean;
  /** The ranking by the issue's text, which needs no language model. */
  ranking: LocatedEntity[];
}

const SHORTLISTED = 5;
const SHARE = 0.5;

/** Ranking by a trace builds the project again with coverage, so it is done only when a role asks for it. */
export function rankByTraceTool({ server, request, timed }: RunContext, reproduction: Reproduction): RoleTool {
  // Given the issue, the tool joins its ranking with that of the text.
  const input = {
    reproduction: testOf(reproduction),
    issue: request.parts.intent ? request.issue : undefined,
    limit: RANKED,
  };
  const fields = z.object({ functions: entities, notes: z.array(z.string()).optional() });
  return localTool('RankByTrace', z.object({}), async () => {
    const answer = await server.call('TraceReproduction', input, timed);
    return answer.isError ? answer : { text: promptNotice('trace-ranking', fields.parse(answer.structured)) };
  });
}

const location = z.object({
  name: z.string(),
  file: z.string(),
  line: z.int().min(1),
  endLine: z.int().min(1),
  reason: z.string(),
});

async function askLocalizer(
  run: RunContext,
  ranking: IntentRanking,
  reproduction: Reproduction | undefined,
): Promise<LocatedEntity[] | undefined> {
  const role = roleFor(run.request, 'localizer');
  const model = inTurn(run.models, 0);
  // The Localizer would ask for the best-ranked code first, so its task includes that code.
  const excerpts = await readExcerpts(
    run,
    widened(ranking.entities.slice(0, SHORTLISTED), 0),
    maxPartCharacters(model) / 4,
  );
  const submit = localTool(
    'SubmitLocations',
    z.object({ locations: z.array(location).min(1) }),
    async ({ locations }) => {
      const named = locations.slice(0, RANKED);
      for (const { file, line } of named) {
        const { isError, text } = await run.server.call(
          'ReadCode',
          { file, startLine: line, endLine: line },
          run.timed,
        );
        if (isError) return { text: promptNotice('no-such-place', { file, line, text }), isError };
      }
      return accepted(
        named.map(({ name, reason, file, line, endLine }): LocatedEntity => ({
          qualifiedName: name,
          file,
          line,
          endLine: Math.max(line, endLine),
          evidence: reason,
        })),
      );
    },
  );
  const { submitted } = await runRole(run, {
    name: 'localizer',
    role,
    model,
    values: { reproduction, files: ranking.files, ranking: ranking.entities, excerpts },
    tools: [...serverTools(run, role.tools), ...(reproduction ? [rankByTraceTool(run, reproduction)] : [])],
    submit,
    share: SHARE,
    optional: true,
  });
  return entities.optional().parse(submitted);
}

export const localizationBy = ({ entities: ranking }: IntentRanking, named?: LocatedEntity[]): Localization => ({
  shortlist: named ?? ranking.slice(0, SHORTLISTED),
  byAgent: named !== undefined,
  ranking,
});

/** Runs once for all candidates. An agent explores the code's structure, starting from the top of the ranking. */
export async function localize(
  run: RunContext,
  ranking: IntentRanking,
  reproduction: Reproduction | undefined,
): Promise<Localization> {
  const named = run.request.parts.structure ? await askLocalizer(run, ranking, reproduction) : undefined;
  const localization = localizationBy(ranking, named);
  const places = localization.shortlist
    .slice(0, 3)
    .map(({ qualifiedName, file, line }) => `${qualifiedName} (${file}:${line})`);
  if (places.length > 0)
    run.emit({ type: 'finding', message: `${named ? 'Located' : 'Ranked first'}: ${places.join(', ')}` });
  return localization;
}
