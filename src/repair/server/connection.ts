import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { z } from 'zod';
import { UserError } from '../../support/errors.js';
import type { ToolDefinition } from '../../models/ask.js';
import { packageFile, packageVersion } from '../../support/folders.js';
import type { CallContext } from '../../support/progress.js';
import { DETAILS_KEY } from '../../roles/roles.js';
import { sandboxArguments, type SandboxFlags } from '../../config/settings.js';

export interface ServerAnswer {
  text: string;
  isError: boolean;
  structured?: unknown;
}

/** A tool answered with an error where the orchestrator needed a result. */
class ToolError extends UserError {
  constructor(message: string) {
    super('', '');
    this.message = message;
  }
}

/** A tool's job comes back within a minute, but a query may wait for a large first index. */
const CALL_TIMEOUT_MS = 3_600_000;
const KEPT_STDERR_CHARACTERS = 2000;

/** Asks for a whole result in one page. */
export const UNPAGED = { limit: 1_000_000 };

const runningJob = z.object({ running: z.literal(true), job: z.string() });

/**
 * A connection to a `cppmend serve` process that the run starts. `repair/` reaches the project's code only through it.
 */
export class Connection {
  readonly #client = new Client({ name: 'cppmend-fix', version: packageVersion() });
  #stderr = '';
  tools: (ToolDefinition & { details: string; readOnly: boolean })[] = [];

  async open(root: string, flags: SandboxFlags): Promise<void> {
    const transport = new StdioClientTransport({
      command: process.execPath,
      args: [packageFile('dist/cli/main.js'), 'serve', ...sandboxArguments(flags), '--', root],
      env: process.env as Record<string, string>,
      stderr: 'pipe',
    });
    transport.stderr?.on('data', (chunk: Buffer) => {
      this.#stderr = (this.#stderr + chunk.toString()).slice(-KEPT_STDERR_CHARACTERS);
    });
    try {
      await this.#client.connect(transport, { timeout: CALL_TIMEOUT_MS });
      const { tools } = await this.#client.listTools({ _meta: { [DETAILS_KEY]: true } });
      this.tools = tools.map(({ name, description = '', ...tool }) => ({
        name,
        description,
        details: z.string().catch('').parse(tool._meta?.[DETAILS_KEY]),
        inputSchema: tool.inputSchema,
        readOnly: tool.annotations?.readOnlyHint ?? false,
      }));
    } catch (error) {
      throw this.#lost(error);
    }
  }

  /** Makes one tool call. If the call becomes a job, this waits until the job ends. */
  async call(name: string, input: object, { signal, onProgress }: CallContext): Promise<ServerAnswer> {
    const onprogress = ({ message }: { message?: string }): void => onProgress?.({ message: message ?? name });
    try {
      for (let given: object = input; ;) {
        const { content, isError, structuredContent } = await this.#client.callTool(
          { name, arguments: { ...given } },
          { signal, onprogress, timeout: CALL_TIMEOUT_MS },
        );
        // Ctrl-C reaches the server too, and an answer that it gives while stopping must not be taken for a result.
        signal?.throwIfAborted();
        const job = runningJob.safeParse(structuredContent).data?.job;
        const text = content.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n');
        if (job === undefined) return { text, isError: isError ?? false, structured: structuredContent };
        given = { job };
      }
    } catch (error) {
      signal?.throwIfAborted();
      throw this.#lost(error);
    }
  }

  /** Makes a call that must succeed, and returns its fields and its text. */
  async result<T>(
    name: string,
    input: object,
    fields: z.ZodType<T>,
    callContext: CallContext,
  ): Promise<T & { text: string }> {
    const { text, isError, structured } = await this.call(name, input, callContext);
    if (isError) throw new ToolError(text);
    return { text, ...fields.parse(structured) };
  }

  close(): Promise<void> {
    return this.#client.close();
  }

  #lost(error: unknown): UserError {
    const said = this.#stderr.trim().replace(/^cppmend: /, '');
    const cause = said || `The server stopped answering: ${error instanceof Error ? error.message : 'no reason'}.`;
    return new UserError(cause, 'Add --resume to go on from here.');
  }
}

/** For work that a run can do without: gives undefined where a tool answers with an error. */
export async function unlessToolFails<T>(
  work: Promise<T>,
  onError?: (message: string) => void,
): Promise<T | undefined> {
  try {
    return await work;
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    onError?.(error.message);
    return undefined;
  }
}
