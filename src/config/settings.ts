import { existsSync, readFileSync } from 'node:fs';
import { z } from 'zod';
import { embeddingSettings } from './embeddings.js';
import { indexSettings } from './indexing.js';
import { nullAsAbsent, parseJson } from '../support/json.js';
import { modelSettings } from './models.js';
import { settingsFile } from '../support/folders.js';
import { type SandboxSettings, sandboxSettings } from './sandbox.js';
import { decodeText } from '../support/text.js';
import { workspaceSettings } from './workspaces.js';

export const userSettings = z.strictObject({
  sandbox: sandboxSettings.prefault({}),
  workspaces: workspaceSettings.prefault({}),
  index: indexSettings.prefault({}),
  embeddings: embeddingSettings.prefault({}),
  models: modelSettings.prefault({}),
});

export type Settings = z.output<typeof userSettings> & { sandbox: SandboxSettings };

/** The command-line flags that every command which may run code takes, and hands on to the servers that it starts. */
export interface SandboxFlags {
  unconfined?: boolean;
  allowPrepareNetwork?: boolean;
  image?: string;
}

export function sandboxArguments({ unconfined, allowPrepareNetwork, image }: SandboxFlags): string[] {
  return [
    ...(unconfined ? ['--unconfined'] : []),
    ...(allowPrepareNetwork ? ['--allow-prepare-network'] : []),
    ...(image === undefined ? [] : [`--image=${image}`]),
  ];
}

/** Loads the user's settings. Nothing in a repository can change them. */
export function loadSettings(flags: SandboxFlags = {}): Settings {
  const file = settingsFile();
  const text = process.env.CPPMEND_CONFIG || existsSync(file) ? decodeText(readFileSync(file)) : '';
  const settings = parseJson(text.trim() || '{}', nullAsAbsent(userSettings), file);
  return {
    ...settings,
    sandbox: {
      ...settings.sandbox,
      image: flags.image ?? settings.sandbox.image,
      unconfined: flags.unconfined ?? false,
      prepareNetwork: flags.allowPrepareNetwork ?? false,
    },
  };
}
