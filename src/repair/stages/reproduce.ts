import { posix } from 'node:path';
import { quote } from 'shlex';
import { z } from 'zod';
import { promptNotice } from '../../roles/roles.js';
import { type Test, testSchema } from '../../schemas/selection.js';
import { runRole } from '../agent/conversation.js';
import { accepted, giveUpTool, localTool, type RoleTool, serverTools } from '../agent/tools.js';
import { roleFor } from '../presets.js';
import {
  type BuildSummary,
  type Reproduction,
  reproductionSchema,
  type SandboxPaths,
  sandboxPathsSchema,
} from '../record/findings.js';
import { ENDINGS, type Trajectory } from '../record/trajectory.js';
import { inTurn, type RunContext } from '../run-context.js';
import { unlessToolFails } from '../server/connection.js';
import { judge } from '../server/judge.js';
import { commandOutput } from '../server/workspace.js';
import type { Preparation } from './prepare.js';

const submission = reproductionSchema
  .omit({ kind: true, output: true })
  .extend({ files: testSchema.shape.files.unwrap().optional(), command: testSchema.shape.command.optional() });

/** A small budget must leave room for a patch. */
const SHARE = 0.4;
const SHOWN_LEADS = 5;

/** The test that the role last tried. */
function lastTried({ turns }: Trajectory): Test | undefined {
  const calls = turns.flatMap((turn) => turn.calls);
  const tried = calls.findLast(({ name, result }) => name === 'TraceReproduction' && result);
  return z.object({ reproduction: testSchema }).safeParse(tried?.input).data?.reproduction;
}

function submitTool(run: RunContext): RoleTool {
  return localTool('SubmitReproduction', submission, async ({ files, command, ...rest }, { trajectory }) => {
    const tried = lastTried(trajectory);
    const own =
      command === undefined ? tried && { ...tried, files: files ?? tried.files } : { command, files: files ?? [] };
    if (!own) return { text: promptNotice('nothing-tried'), isError: true };
    const test = { ...own, ...rest };
    let fault = '';
    const trial = judge(run, { reproduction: test }, run.timed);
    const check = (await unlessToolFails(trial, (message) => (fault = message)))?.reproduction;
    if (!check?.reproduces) return { text: promptNotice('no-reproduction', check ?? { reason: fault }), isError: true };
    return accepted({ ...test, kind: check.kind, output: check.output });
  });
}

export async function reproduce(
  run: RunContext,
  { toolchain, ranking }: Preparation,
): Promise<Reproduction | undefined> {
  const role = roleFor(run.request, 'reproducer');
  const fixed = { TraceReproduction: { issue: run.request.issue, rank: false, passing: undefined } };
  const { submitted, ending, error } = await runRole(run, {
    name: 'reproducer',
    role,
    model: inTurn(run.models, 0),
    values: { toolchain, entities: ranking.entities.slice(0, SHOWN_LEADS) },
    tools: [...serverTools(run, role.tools, fixed), giveUpTool()],
    submit: submitTool(run),
    share: SHARE,
  });
  const reproduction = reproductionSchema.optional().parse(submitted);
  if (reproduction)
    run.emit({ type: 'finding', message: `Reproduced (${reproduction.kind}): ${reproduction.summary}` });
  else if (ending)
    run.emit({ type: 'warning', message: `No reproduction: the Reproducer ${ENDINGS[ending]}. ${error ?? ''}`.trim() });
  return reproduction;
}

/** What the exported reproduction needs to know of the sandbox that it was written for. */
export function sandboxPathsOf(
  run: RunContext,
  { files, command }: Test,
  toolchain: BuildSummary | undefined,
): Promise<SandboxPaths> {
  const text = [command, ...files.map(({ content }) => content)].join('\n');
  const words = new Set(text.match(/[\w.+-]+/g));
  return run.record.once('sandbox', sandboxPathsSchema, async () => {
    const layout = await commandOutput(run, `printf '%s\\n' "$CPPMEND_SOURCE" "$CPPMEND_BUILD"`);
    const [source = '', build = ''] = layout?.split('\n') ?? [];
    const responseFiles: Record<string, string> = {};
    for (const [, path = ''] of toolchain?.compileCommand.matchAll(/@(\/[^@]*?\.rsp)/g) ?? []) {
      const content = words.has(posix.basename(path)) && (await commandOutput(run, `cat ${quote(path)}`));
      if (content) responseFiles[posix.relative(build, path)] = content;
    }
    return { source, build, responseFiles, programs: toolchain?.programs?.filter((name) => words.has(name)) ?? [] };
  });
}
