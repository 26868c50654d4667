import { z } from 'zod';
import { abridge, loadRole, notice } from '../../config/roles.js';
import { runRole } from '../agent/conversation.js';
import { accepted, localTool, serverTools } from '../agent/tools.js';
import { unlessToolFails } from '../server/connection.js';
import { testOf } from '../server/judge.js';
import { inTurn, type RunContext } from '../run-context.js';
import type { Reproduction } from './reproduce.js';

export const entitySchema = z.object({
  qualifiedName: z.string(),
  file: z.string(),
  line: z.int(),
  endLine: z.int(),
  /** Why it is suspected. */
  evidence: z.string().optional(),
});

export type Entity = z.output<typeof entitySchema>;

const entities = z.array(entitySchema);
const rankingSchema = z.object({ files: z.array(z.string()), entities, trace: z.string().optional() });

type Ranking = z.output<typeof rankingSchema>;

export interface Localization {
  /** The Localizer's entities or, where it named none, the head of the ranking. */
  shortlist: Entity[];
  byAgent: boolean;
  /** By the issue's text and by what the reproduction executes, with no model. */
  ranking: Entity[];
  /** TraceReproduction's account of the reproduction: the trace, the compiler and the options. */
  trace?: string | undefined;
}

const RANKED = 12;
const TOP_FILES = 5;
const SHORTLISTED = 5;
const SHARE = 0.5;
const TRACE_CHARACTERS = 8000;

async function rank(run: RunContext, reproduction: Reproduction | undefined): Promise<Ranking> {
  const { server, request, timed } = run;
  const optionalResult = <T>(tool: string, input: object, fields: z.ZodType<T>) =>
    unlessToolFails(server.result(tool, { ...input, limit: RANKED }, fields, timed), (message) =>
      run.emit({ type: 'warning', message: `${tool} failed: ${message}` }),
    );
  const intentFields = z.object({
    files: z.array(z.object({ file: z.string() })),
    symbols: z.array(entitySchema.extend({ reason: z.string() })),
  });
  const byIntent = request.parts.intent
    ? await optionalResult('QueryCodeIntent', { query: request.issue }, intentFields)
    : undefined;
  const byTrace =
    reproduction &&
    (await optionalResult(
      'TraceReproduction',
      // Given the issue, the tool joins its ranking with intent retrieval's.
      { reproduction: testOf(reproduction), issue: request.parts.intent ? request.issue : undefined },
      z.object({ functions: entities }),
    ));
  const byText = byIntent?.symbols.map(({ reason, ...entity }) => ({ ...entity, evidence: reason })) ?? [];
  const ranked = byTrace?.functions.length ? byTrace.functions : byText;
  const files = [...ranked.slice(0, 2), ...(byIntent?.files ?? []), ...ranked].map(({ file }) => file);
  return {
    files: [...new Set(files)].slice(0, TOP_FILES),
    entities: ranked,
    trace: byTrace && abridge(byTrace.text, TRACE_CHARACTERS),
  };
}

const location = z.object({
  name: z.string(),
  file: z.string(),
  line: z.int().min(1),
  endLine: z.int().min(1),
  reason: z.string(),
});

async function askLocalizer(run: RunContext, values: object): Promise<Entity[] | undefined> {
  const role = loadRole('localizer');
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
        if (isError) return { text: notice('no-such-place', { file, line, text }), isError };
      }
      return accepted(
        named.map(({ name, reason, file, line, endLine }): Entity => ({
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
    model: inTurn(run.models, 0),
    values,
    tools: serverTools(run, role.tools),
    submit,
    share: SHARE,
    optional: true,
  });
  return entities.optional().parse(submitted);
}

/** Once, for all candidates: intent and the trace rank the code, then an agent walks the structure from the top. */
export async function localize(run: RunContext, reproduction: Reproduction | undefined): Promise<Localization> {
  run.emit({ type: 'stage', stage: 'localize' });
  const {
    files,
    entities: ranking,
    trace,
  } = await run.record.once('ranking', rankingSchema, () => rank(run, reproduction));
  const named = run.request.parts.structure
    ? await askLocalizer(run, { reproduction, trace, files, ranking })
    : undefined;
  const shortlist = named ?? ranking.slice(0, SHORTLISTED);
  const places = shortlist.slice(0, 3).map(({ qualifiedName, file, line }) => `${qualifiedName} (${file}:${line})`);
  if (places.length > 0)
    run.emit({ type: 'finding', message: `${named ? 'Located' : 'Ranked first'}: ${places.join(', ')}` });
  return { shortlist, byAgent: named !== undefined, ranking, trace };
}
