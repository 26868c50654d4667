// What is found out before any role starts, with no model.
import { z } from 'zod';
import type { CallContext } from '../../support/progress.js';
import { type BuildSummary, buildSummarySchema, type LocatedEntity, entitySchema } from '../record/findings.js';
import type { RunContext } from '../run-context.js';
import { type Connection, unlessToolFails } from '../server/connection.js';

const rankingSchema = z.object({ files: z.array(z.string()), entities: z.array(entitySchema) });

export type IntentRanking = z.output<typeof rankingSchema>;

export interface Preparation {
  toolchain: BuildSummary | undefined;
  ranking: IntentRanking;
}

export const UNPREPARED: Preparation = { toolchain: undefined, ranking: { files: [], entities: [] } };

export const RANKED = 12;
const TOP_FILES = 5;
const DOES_NOT_BUILD = 'The project does not build as it is. `cppmend call RunTests` in the repository shows why.';

const names = z.array(z.string()).optional();
const buildFields = z.object({ toolchain: buildSummarySchema.optional(), programs: names, targets: names });

/** Configures the project and builds its libraries. */
export function buildLibraries(
  server: Connection,
  callContext: CallContext,
): Promise<z.output<typeof buildFields> & { built: boolean; text: string }> {
  return server.result('RunTests', { targets: [] }, buildFields.extend({ built: z.boolean() }), callContext);
}

/** How the project builds. Every role is told, so that none spends turns on finding out. */
async function findToolchain(run: RunContext): Promise<BuildSummary | undefined> {
  const { toolchain, programs, targets } = await run.record.once('toolchain', buildFields, async () => {
    const build = await buildLibraries(run.server, run.timed);
    if (!build.built) run.emit({ type: 'warning', message: DOES_NOT_BUILD });
    return buildFields.parse(build);
  });
  return toolchain && { ...toolchain, programs, testTargets: targets };
}

async function rankByText(run: RunContext): Promise<IntentRanking> {
  const { server, request, timed } = run;
  if (!request.parts.intent) return UNPREPARED.ranking;
  const fields = z.object({
    files: z.array(z.object({ file: z.string() })),
    symbols: z.array(entitySchema.extend({ reason: z.string() })),
  });
  const query = server.result('QueryCodeIntent', { query: request.issue, limit: RANKED }, fields, timed);
  const found = await unlessToolFails(query, (message) =>
    run.emit({ type: 'warning', message: `QueryCodeIntent failed: ${message}` }),
  );
  const entities = found?.symbols.map(({ reason, ...entity }) => ({ ...entity, evidence: reason })) ?? [];
  // A span outside any symbol, usually a file's #includes, is less useful than a function, so it goes last.
  const isLoose = ({ qualifiedName, file }: LocatedEntity): number => Number(qualifiedName === file);
  return {
    files: found?.files.slice(0, TOP_FILES).map(({ file }) => file) ?? [],
    entities: entities.toSorted((a, b) => isLoose(a) - isLoose(b)),
  };
}

/** Builds the project while the issue's text ranks its code. */
export async function prepare(run: RunContext): Promise<Preparation> {
  const work = [findToolchain(run), run.record.once('ranking', rankingSchema, () => rankByText(run))] as const;
  // An error is thrown only once nothing is left that could still write to the record.
  await Promise.allSettled(work);
  const [toolchain, ranking] = await Promise.all(work);
  if (toolchain) run.emit({ type: 'finding', message: `Builds with ${toolchain.system} and ${toolchain.compiler}` });
  return { toolchain, ranking };
}
