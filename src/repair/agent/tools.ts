import { z } from 'zod';
import { describeFaults } from '../../support/errors.js';
import type { ToolDefinition } from '../../models/ask.js';
import { promptNotice } from '../../roles/roles.js';
import type { RepairOptions } from '../options.js';
import type { Trajectory } from '../record/trajectory.js';
import type { RunContext } from '../run-context.js';
import { explainedSchema, withoutMentions } from './descriptions.js';

export interface ToolResult {
  text: string;
  isError?: boolean;
  /** Set by a Submit tool that accepts, which ends the conversation. */
  submitted?: unknown;
  /** Set by GiveUp, which ends it too. */
  gaveUp?: string;
}

/** Where a call is made. A role with no workspace reads ROOT. */
export interface RoleCaller {
  trajectory: Trajectory;
  workspace: string | undefined;
}

export interface RoleTool extends ToolDefinition {
  /** True where a call may change the workspace's files. */
  edits?: boolean;
  run(input: Record<string, unknown>, caller: RoleCaller): Promise<ToolResult>;
}

/** What a role has to work with. */
export interface RoleToolset {
  tools: RoleTool[];
  /** The name of the tool that ends the role. */
  submit: string;
  turns: number;
}

/** Roles never see these arguments, because the orchestrator chooses the workspace and the root, and waits for jobs. */
const OUR_ARGUMENTS = ['workspace', 'root', 'job', 'cancel'];

const STRUCTURAL_TOOLS = [
  'FindClass',
  'FindFunction',
  'GetInheritanceChain',
  'GetFunctionCalls',
  'FindReferences',
  'FindDefinition',
  'GetFileOutline',
];

function isSwitchedOn(tool: string, { intent, structure }: RepairOptions['parts']): boolean {
  return tool === 'QueryCodeIntent' ? intent : structure || !STRUCTURAL_TOOLS.includes(tool);
}

const without = (object: object, keys: string[]): Record<string, unknown> =>
  Object.fromEntries(Object.entries(object).filter(([key]) => !keys.includes(key)));

/**
 * The server's tools with these names. For each tool, `fixed` may hold arguments that are set here and hidden from the
 * role.
 */
export function serverTools(run: RunContext, names: string[], fixed: Record<string, object> = {}): RoleTool[] {
  const { server, request, timed } = run;
  const offered = server.tools.filter(({ name }) => names.includes(name) && isSwitchedOn(name, request.parts));
  const lacking = server.tools.filter((tool) => !offered.includes(tool)).map(({ name }) => name);
  return offered.map(({ name, description, details, inputSchema, readOnly }) => {
    const hidden = [...OUR_ARGUMENTS, ...Object.keys(fixed[name] ?? {})];
    return {
      name,
      description: withoutMentions(`${description} ${details}`, lacking, hidden),
      inputSchema: { ...inputSchema, properties: without(inputSchema.properties as object, hidden) },
      edits: !readOnly,
      run: (input, { workspace }) =>
        server.call(name, { ...without(input, OUR_ARGUMENTS), ...fixed[name], workspace }, timed),
    };
  });
}

/** A tool as the model gets it: with its arguments explained, and taking null for an argument that is left out. */
export function forModel(tool: RoleTool): RoleTool {
  return {
    ...tool,
    inputSchema: explainedSchema(tool),
    run: (input, caller) =>
      tool.run(
        without(
          input,
          Object.keys(input).filter((key) => input[key] === null),
        ),
        caller,
      ),
  };
}

/** A tool that the orchestrator answers itself. Its description is the entry with its name in `agents/notices.yaml`. */
export function localTool<Input>(
  name: string,
  input: z.ZodType<Input>,
  run: (input: Input, caller: RoleCaller) => ToolResult | Promise<ToolResult>,
): RoleTool {
  const inputSchema = z.toJSONSchema(input, {
    io: 'input',
    override({ jsonSchema }) {
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
    },
  });
  return {
    name,
    description: promptNotice(name),
    inputSchema: without(inputSchema, ['$schema']),
    async run(given, caller) {
      const checked = input.safeParse(given);
      if (checked.success) return run(checked.data, caller);
      return { text: promptNotice('wrong-arguments', { name, faults: describeFaults(checked.error) }), isError: true };
    },
  };
}

export const accepted = (submitted: unknown): ToolResult => ({ text: promptNotice('accepted'), submitted });

export const giveUpTool = (): RoleTool =>
  localTool('GiveUp', z.object({ reason: z.string() }), ({ reason }) => ({
    text: promptNotice('accepted'),
    gaveUp: reason,
  }));

/** The server's Workspace, with only the actions that a role may take on its own copy. */
export function workspaceTool({ server, timed }: RunContext): RoleTool {
  const input = z.object({
    action: z.enum(['diff', 'add']),
    file: z.string().optional(),
    cursor: z.string().optional(),
  });
  return {
    ...localTool('Workspace', input, (given, { workspace }) =>
      server.call('Workspace', { ...given, workspace }, timed),
    ),
    edits: true,
  };
}
