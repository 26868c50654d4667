import { z } from 'zod';
import { loadRole, notice } from '../../config/roles.js';
import { testSchema } from '../../config/selection.js';
import { runRole } from '../agent/conversation.js';
import { accepted, localTool, serverTools } from '../agent/tools.js';
import { ENDINGS } from '../record/trajectory.js';
import { unlessToolFails } from '../server/connection.js';
import { judge } from '../server/judge.js';
import { inTurn, type RunContext } from '../run-context.js';

const submission = testSchema.extend({
  /** The Reproducer's own account. */
  summary: z.string(),
  standard: z.string().optional(),
  options: z.array(z.string()).optional(),
});

export const reproductionSchema = submission.extend({
  /** How it fails, and what it printed, on the unpatched code. */
  kind: z.string(),
  output: z.string(),
});

export type Reproduction = z.output<typeof reproductionSchema>;

const toolchainSchema = z.object({
  system: z.string(),
  compiler: z.string(),
  standard: z.string(),
  options: z.array(z.string()),
  compileCommand: z.string(),
  programs: z.array(z.string()).optional(),
});

export type BuildSummary = z.output<typeof toolchainSchema>;

/** A small budget must leave room for a patch. */
const SHARE = 0.4;

/** How the project builds. Every role is told, so that none spends turns on finding out. */
export async function findToolchain({ record, server, timed }: RunContext): Promise<BuildSummary | undefined> {
  const fields = z.object({ toolchain: toolchainSchema.optional(), programs: toolchainSchema.shape.programs });
  const { toolchain, programs } = await record.once('toolchain', fields, async () =>
    fields.parse(await server.result('RunTests', { targets: [] }, fields, timed)),
  );
  return toolchain && { ...toolchain, programs };
}

export async function reproduce(
  run: RunContext,
  toolchain: BuildSummary | undefined,
): Promise<Reproduction | undefined> {
  run.emit({ type: 'stage', stage: 'reproduce' });
  const role = loadRole('reproducer');
  const submit = localTool('SubmitReproduction', submission, async (test) => {
    let fault = '';
    const trial = judge(run, { reproduction: test }, run.timed);
    const check = (await unlessToolFails(trial, (message) => (fault = message)))?.reproduction;
    if (!check?.reproduces) return { text: notice('no-reproduction', check ?? { reason: fault }), isError: true };
    return accepted({ ...test, kind: check.kind, output: check.output });
  });
  const { submitted, ending } = await runRole(run, {
    name: 'reproducer',
    role,
    model: inTurn(run.models, 0),
    values: { toolchain },
    tools: serverTools(run, role.tools, {
      TraceReproduction: { issue: run.request.issue, rank: false, passing: undefined },
    }),
    submit,
    share: SHARE,
  });
  const reproduction = reproductionSchema.optional().parse(submitted);
  if (reproduction)
    run.emit({ type: 'finding', message: `Reproduced (${reproduction.kind}): ${reproduction.summary}` });
  else if (ending) run.emit({ type: 'warning', message: `No reproduction: the Reproducer ${ENDINGS[ending]}.` });
  return reproduction;
}
