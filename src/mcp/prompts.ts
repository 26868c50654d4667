// The roles in `agents/` as MCP prompts, so that a host's own model can do what `cppmend fix` does.
import type { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { checkIssueText } from '../schemas/issue-text.js';
import { loadRole, type RoleName } from '../roles/roles.js';
import { hostPrompt, STAGES } from './procedure.js';

const argsSchema = z.object({
  issue: z
    .string()
    .optional()
    .describe("The issue's text, or a file that holds it. By default, the issue in the conversation"),
});

export function registerPrompts(server: McpServer): void {
  for (const [name, role] of Object.entries<RoleName>({ fix: 'procedure', ...STAGES })) {
    const { title, description } = loadRole(role);
    server.registerPrompt(name, { title, description, argsSchema }, ({ issue }) => {
      const text = hostPrompt(role, issue ? checkIssueText(issue) : undefined).toWellFormed();
      return { description, messages: [{ role: 'user', content: { type: 'text', text } }] };
    });
  }
}
