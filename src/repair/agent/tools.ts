import { z } from 'zod';
import { describeFaults } from '../../config/errors.js';
import type { ToolDefinition } from '../../config/models/ask.js';
import { notice } from '../../config/roles.js';
import type { RepairOptions } from '../options.js';
import type { Trajectory } from '../record/trajectory.js';
import type { RunContext } from '../run-context.js';

export interface ToolResult {
  text: string;
  isError?: boolean;
  /** Set by a Submit tool that accepts, which ends the conversation. */
  submitted?: unknown;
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

/** The orchestrator sets the place and waits for jobs. */
const OUR_ARGUMENTS = ['workspace', 'root', 'job', 'cancel'];

const STRUCTURAL_TOOLS = [
  'FindClass',
  'FindFunction',
  'GetInheritanceChain',
  'GetFunctionCalls',
  'FindReferences',
  'GetFileOutline',
];

function isSwitchedOn(tool: string, { intent, structure }: RepairOptions['parts']): boolean {
  return tool === 'QueryCodeIntent' ? intent : structure || !STRUCTURAL_TOOLS.includes(tool);
}

const without = (object: object, keys: string[]): object =>
  Object.fromEntries(Object.entries(object).filter(([key]) => !keys.includes(key)));

/** The server's tools of these names. `fixed` holds, by tool, further arguments that are set here and not shown. */
export function serverTools(run: RunContext, names: string[], fixed: Record<string, object> = {}): RoleTool[] {
  const { server, request, timed } = run;
  return server.tools
    .filter(({ name }) => names.includes(name) && isSwitchedOn(name, request.parts))
    .map(({ name, description, inputSchema, readOnly }) => ({
      name,
      description,
      inputSchema: {
        ...inputSchema,
        properties: without(inputSchema.properties as object, [...OUR_ARGUMENTS, ...Object.keys(fixed[name] ?? {})]),
      },
      edits: !readOnly,
      run(input, { workspace }) {
        // Some models fill every optional argument with null.
        const empty = Object.keys(input).filter((key) => input[key] === null);
        return server.call(name, { ...without(input, [...OUR_ARGUMENTS, ...empty]), ...fixed[name], workspace }, timed);
      },
    }));
}

/** A tool that the orchestrator answers itself. Its description is the notice of its name. */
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
    description: notice(name),
    inputSchema: without(inputSchema, ['$schema']) as ToolDefinition['inputSchema'],
    async run(given, caller) {
      const checked = input.safeParse(given);
      if (checked.success) return run(checked.data, caller);
      return { text: notice('wrong-arguments', { name, faults: describeFaults(checked.error) }), isError: true };
    },
  };
}

export const accepted = (submitted: unknown): ToolResult => ({ text: notice('accepted'), submitted });
