// Writes the Agent Skill from the roles in agents/, for hosts that `cppmend host-config` does not know.
import { mkdirSync, writeFileSync } from 'node:fs';

export async function writeSkill() {
  const { SKILL_NAME, skillText } = await import('../dist/mcp/procedure.js');
  mkdirSync(`skills/${SKILL_NAME}`, { recursive: true });
  writeFileSync(`skills/${SKILL_NAME}/SKILL.md`, skillText());
}
