import { type CallToolResult, McpServer, type ServerContext } from '@modelcontextprotocol/server';
import { describeError } from '../support/errors.js';
import { packageVersion } from '../support/folders.js';
import type { Progress, CallContext } from '../support/progress.js';
import { DETAILS_KEY } from '../roles/roles.js';
import { type Answer, invoke, withConfinement } from '../tools/invoke.js';
import type { Projects } from '../tools/project.js';
import { findTool, TOOLS } from '../tools/registry.js';
import type { Tool } from '../tools/tool.js';
import { Jobs } from './jobs.js';
import { listingOf } from './listing.js';
import { registerPrompts } from './prompts.js';

/**
 * Some hosts drop the instructions and others cut them short, so each tool's own schema must be enough without them.
 */
const INSTRUCTIONS = `These tools understand C++ without a build. Start from QueryCodeIntent with a phrase or a whole issue, then ask the Find* and Get* tools by name or id: they are more exact than a text search. \
A workspace is a private copy that the first edit or command in it creates. Without one, ApplyPatch edits the user's files.`;

const PROGRESS_INTERVAL_MS = 250;

function callContextOf({ mcpReq }: ServerContext): CallContext {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return { signal: mcpReq.signal };
  // The protocol wants a number that only grows, and work has stages that each count from 0.
  let sent = 0;
  let sentAt = 0;
  const onProgress = ({ message, done, total }: Progress): void => {
    if (Date.now() - sentAt < PROGRESS_INTERVAL_MS) return;
    sentAt = Date.now();
    const params = { progressToken, progress: ++sent, message: total ? `${message} (${done ?? 0}/${total})` : message };
    mcpReq.notify({ method: 'notifications/progress', params }).catch(() => undefined);
  };
  return { signal: mcpReq.signal, onProgress };
}

export interface ServiceOptions {
  transport: 'stdio' | 'http';
  readOnly: boolean;
  /** Leaves `structuredContent` out, for hosts that would show it to the model in place of the text. */
  textOnly: boolean;
}

/** Cutting a text can split a surrogate pair, and a host with a strict JSON parser then drops the whole message. */
function wellFormed<T>(result: T): T {
  if (!/\\ud[89a-f]/.test(JSON.stringify(result))) return result;
  return JSON.parse(
    JSON.stringify(result, (_, value: unknown) => (typeof value === 'string' ? value.toWellFormed() : value)),
  ) as T;
}

/** What all connections share: the roots, the offered tools and the jobs. */
export class ToolService {
  readonly #jobs: Jobs;
  readonly #tools: readonly Tool[];

  constructor(
    private readonly projects: Projects,
    private readonly options: ServiceOptions,
  ) {
    this.#jobs = new Jobs(options.transport === 'http');
    this.#tools = TOOLS.filter(({ effect }) => !options.readOnly || effect === 'reads');
  }

  /** A server for one connection or request. */
  createServer(): McpServer {
    const { readOnly, textOnly } = this.options;
    const server = new McpServer({ name: 'cppmend', version: packageVersion() }, { instructions: INSTRUCTIONS });
    server.server.registerCapabilities({ tools: {} });
    server.server.setRequestHandler('tools/list', ({ params }) => ({
      tools: this.#tools.map((tool) => ({
        ...listingOf(tool, { severalRoots: this.projects.roots.length > 1, textOnly }),
        // A host's model would pay for these on every turn, so only a client that asks gets them.
        ...(params?._meta?.[DETAILS_KEY] === true && { _meta: { [DETAILS_KEY]: tool.details } }),
      })),
    }));
    server.server.setRequestHandler('tools/call', async ({ params }, context): Promise<CallToolResult> => {
      try {
        const { structured, text } = await this.#call(params.name, params.arguments ?? {}, callContextOf(context));
        return wellFormed({ content: [{ type: 'text', text }], ...(!textOnly && { structuredContent: structured }) });
      } catch (error) {
        return { content: [{ type: 'text', text: describeError(error).toWellFormed() }], isError: true };
      }
    });
    if (!readOnly) registerPrompts(server);
    return server;
  }

  async close(): Promise<void> {
    await this.#jobs.close();
    await this.projects.close();
  }

  async #call(name: string, given: unknown, caller: CallContext): Promise<Answer> {
    const tool = findTool(name, this.#tools);
    const work = (input: unknown, callContext: CallContext): Promise<Answer> =>
      invoke(tool, input, this.projects, callContext);
    const answer = await (tool.long ? this.#jobs.call(tool.name, given, caller, work) : work(given, caller));
    return withConfinement(tool, this.projects.settings, answer);
  }
}
