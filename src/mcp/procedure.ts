// The roles in `agents/` as a host's own model reads them, whether they reach it as an MCP prompt or as an Agent Skill.
import { stringify } from 'yaml';
import { fill, loadRole, type RoleName } from '../roles/roles.js';

/** Each prompt's name, and its role. */
export const STAGES = { reproduce: 'reproducer', localize: 'localizer', patch: 'patch', select: 'selector' } as const;

/**
 * The template values for a host. Its model has every tool of the server, but no Submit tool with which to end a role.
 */
const HOST = { host: true, intent: true, structure: true };

/** Roles share some sections word for word, and the whole procedure needs each only once. */
function stageInstructions(): object[] {
  const said = new Set<string>();
  return Object.values(STAGES)
    .map(loadRole)
    .map(({ title, instructions }, at) => ({
      number: at + 1,
      title,
      instructions: fill(instructions, HOST)
        .split(/^(?=## )/m)
        .filter((section) => !said.has(section) && said.add(section))
        .join(''),
    }));
}

/** A role's instructions, and then its task. Without `issue`, the model takes the issue from the conversation. */
export function hostPrompt(name: RoleName, issue?: string): string {
  const { instructions, task } = loadRole(name);
  // Claude Code splits a prompt's arguments at spaces, so a single word may be only the start of what the user typed.
  const isWhole = issue !== undefined && /\s/.test(issue);
  const values = { ...HOST, roles: stageInstructions };
  const given = isWhole ? issue : fill(loadRole('skill').task, { word: issue });
  return `${fill(instructions, values)}\n\n# Task\n\n${isWhole ? fill(task, { ...values, issue }) : given}`;
}

export const SKILL_NAME = 'cppmend-fix';

/** The whole procedure as a SKILL.md: https://agentskills.io/specification */
export function skillText(): string {
  const { description, instructions } = loadRole('skill');
  const frontMatter = stringify({ name: SKILL_NAME, description }, { lineWidth: 0 });
  return `---\n${frontMatter}---\n\n${fill(instructions, {})}\n\n${hostPrompt('procedure')}\n`;
}
