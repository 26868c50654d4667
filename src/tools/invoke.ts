import { z } from 'zod';
import type { CallContext } from '../support/progress.js';
import type { Settings } from '../config/settings.js';
import { checkArguments, pageArguments, placeArguments } from './arguments.js';
import { fitPage } from './paging.js';
import type { Projects } from './project.js';
import type { Tool } from './tool.js';

/** A result in its two forms. */
export interface Answer {
  structured: Record<string, unknown>;
  text: string;
}

const sharedArguments = z.object({ ...placeArguments, ...pageArguments });

export const hintFields = {
  hint: z.string().optional().describe('Advice on what to call next. The text of the result ends with the same words'),
};

/** A host shows the model only one form of a result, so advice on what to call next goes in both. */
function answerOf(tool: Tool, result: unknown): Answer {
  const { nextCursor } = result as { nextCursor?: string };
  const hints = [
    tool.hint?.(result),
    nextCursor && `More remains: repeat the call with cursor "${nextCursor}".`,
  ].filter(Boolean);
  return {
    structured: { ...(result as object), ...(hints.length > 0 && { hint: hints.join(' ') }) },
    text: [tool.text(result), ...hints].join('\n'),
  };
}

export const confinementFields = {
  unconfined: z.boolean().optional().describe('True when commands run with no sandbox'),
};

/** Where the user has switched the sandbox off, every answer of a tool that runs commands says so. */
export function withConfinement(tool: Tool, { sandbox }: Settings, answer: Answer): Answer {
  if (tool.effect !== 'runs' || !sandbox.unconfined) return answer;
  return {
    structured: { ...answer.structured, unconfined: true },
    text: `UNCONFINED: commands run with no sandbox.\n${answer.text}`,
  };
}

/** Checks a call's arguments and runs it to its end. */
export async function invoke(
  tool: Tool,
  given: unknown,
  projects: Projects,
  caller: CallContext & { patient?: boolean },
): Promise<Answer> {
  const input = checkArguments(tool, given);
  const { workspace, root, limit, cursor } = sharedArguments.parse(input);
  const project = projects.select(root);
  function resultLength(page: unknown): number {
    const { structured, text } = answerOf(tool, page);
    return Math.max(JSON.stringify(structured).length, text.length);
  }
  try {
    const result = await tool.run(input, {
      project,
      workspace,
      continuing: cursor !== undefined,
      patient: caller.patient ?? false,
      signal: caller.signal ?? new AbortController().signal,
      onProgress: caller.onProgress ?? (() => undefined),
      page: (build) => fitPage({ limit, cursor }, tool.pageSize ?? 1, build, resultLength),
    });
    return answerOf(tool, result);
  } finally {
    if (tool.effect !== 'reads') project.revision++;
  }
}
