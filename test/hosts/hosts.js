// How each real host is pointed at the scripted model, allowed to call tools with nobody to ask, and given a prompt.
// Its entry for cppmend is not here: `cppmend host-config --write` merges that into the same files.
import { resolve } from 'node:path';
import { anthropic, chatCompletions, gemini, responses } from './protocols.js';

export const installed = (path) => resolve('.hosts/node_modules', path);

/** The packages' install scripts were not run, so their binaries are started where npm put them. */
const PLATFORM = `${process.platform}-${process.arch}`;
const KEY = 'made-up-key';

const switchedOn = (prefix, names) => Object.fromEntries(names.map((name) => [prefix + name, '1']));

export const HOSTS = {
  'claude-code': {
    protocol: anthropic,
    files: () => ({ '.claude/settings.json': JSON.stringify({ enableAllProjectMcpServers: true }) }),
    env: (url) => ({
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      DISABLE_AUTOUPDATER: '1',
    }),
    command: (prompt) => [
      installed(`@anthropic-ai/claude-code-${PLATFORM}/claude`),
      '-p',
      prompt,
      '--allowedTools',
      'mcp__cppmend',
      'Skill',
    ],
    loadSkill: (model, skill) => model.call('Skill', { skill }),
  },
  codex: {
    protocol: responses,
    files: (url) => ({
      '.codex/config.toml': `model = "scripted"
model_provider = "scripted"
check_for_update_on_startup = false
sandbox_mode = "danger-full-access"
approval_policy = "never"
# What Codex allows the models that it knows. For any other, it cuts each result to 10,000 bytes.
tool_output_token_limit = 10000

[analytics]
enabled = false

[model_providers.scripted]
name = "Scripted"
base_url = "${url}/v1"
wire_api = "responses"
`,
    }),
    env: () => ({}),
    command: (prompt) => [process.execPath, installed('@openai/codex/bin/codex.js'), 'exec', prompt],
    loadSkill: (model, skill) => model.call('exec_command', { cmd: `cat ~/.agents/skills/${skill}/SKILL.md` }),
  },
  gemini: {
    protocol: gemini,
    files: () => ({
      '.gemini/settings.json': JSON.stringify({
        security: { auth: { selectedType: 'gemini-api-key' } },
        privacy: { usageStatisticsEnabled: false },
        general: { enableAutoUpdate: false },
      }),
    }),
    env: (url) => ({ GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: KEY, GEMINI_CLI_TRUST_WORKSPACE: 'true' }),
    command: (prompt) => [
      process.execPath,
      installed('.bin/gemini'),
      '--yolo',
      '--model',
      'gemini-2.5-pro',
      '-p',
      prompt,
    ],
    loadSkill: (model, name) => model.call('activate_skill', { name }),
  },
  opencode: {
    protocol: chatCompletions,
    files: (url) => ({
      '.config/opencode/opencode.json': JSON.stringify({
        model: 'scripted/model',
        provider: {
          scripted: {
            npm: '@ai-sdk/openai-compatible',
            options: { baseURL: `${url}/v1`, apiKey: KEY },
            models: { model: {} },
          },
        },
      }),
    }),
    env: () =>
      switchedOn('OPENCODE_DISABLE_', ['AUTOUPDATE', 'MODELS_FETCH', 'LSP_DOWNLOAD', 'DEFAULT_PLUGINS', 'SHARE']),
    command: (prompt) => [installed(`opencode-${PLATFORM}/bin/opencode`), 'run', prompt],
    loadSkill: (model, name) => model.call('skill', { name }),
  },
};
