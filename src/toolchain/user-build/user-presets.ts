// https://cmake.org/cmake/help/latest/manual/cmake-presets.7.html
import { homedir, type } from 'node:os';
import { dirname, join, posix, resolve } from 'node:path';
import { z } from 'zod';
import { tryParseJson } from '../../support/json.js';
import { pathWithin } from '../../workspace/paths.js';
import { isForAnotherPurpose } from '../systems/cmake/preset-names.js';
import { isUsersOwn, textIn } from './checkout.js';
import type { BuildVariable, UserSettings } from './settings.js';

const USER_PRESETS = 'CMakeUserPresets.json';
const FILES_READ = 20;
/** The environment variables that a preset may expand. Any other could hold a secret, and results list the options. */
const READABLE_VARIABLES = ['VCPKG_ROOT', 'CONDA_PREFIX', 'CPM_SOURCE_CACHE', 'CMAKE_PREFIX_PATH', 'PKG_CONFIG_PATH'];
const AS_SETTINGS = {
  CC: 'CMAKE_C_COMPILER',
  CXX: 'CMAKE_CXX_COMPILER',
  CMAKE_PREFIX_PATH: 'CMAKE_PREFIX_PATH',
  PKG_CONFIG_PATH: 'PKG_CONFIG_PATH',
  CPM_SOURCE_CACHE: 'CPM_SOURCE_CACHE',
};

const scalar = z.union([z.string(), z.boolean().transform((on) => (on ? 'ON' : 'OFF'))]);
const variables = z
  .record(z.string(), z.union([scalar, z.object({ value: scalar }).transform(({ value }) => value), z.null()]))
  .default({});
const presetSchema = z.object({
  name: z.string(),
  hidden: z.boolean().default(false),
  inherits: z.union([z.string().transform((name) => [name]), z.array(z.string())]).default([]),
  condition: z.object({ type: z.string(), lhs: z.string(), rhs: z.string() }).optional().catch(undefined),
  toolchainFile: z.string().optional(),
  cacheVariables: variables,
  environment: variables,
});
const fileSchema = z.object({
  include: z.array(z.string()).default([]),
  configurePresets: z.array(presetSchema).default([]),
});

type CmakePreset = z.output<typeof presetSchema> & { file: string; isOwn: boolean };

async function readPresets(root: string, files: Set<string>): Promise<CmakePreset[]> {
  const presets: CmakePreset[] = [];
  for (const file of files) {
    const parsed = tryParseJson(textIn(root, file), fileSchema);
    if (!parsed || files.size > FILES_READ) continue;
    const isOwn = await isUsersOwn(root, file);
    presets.push(...parsed.configurePresets.map((preset) => ({ ...preset, file, isOwn })));
    for (const name of parsed.include) files.add(pathWithin(root, resolve(root, dirname(file), name)) ?? file);
  }
  return presets;
}

/** A preset and all that it inherits from, in order of precedence. */
function inheritanceChain(preset: CmakePreset, all: CmakePreset[], seen = new Set<CmakePreset>()): CmakePreset[] {
  if (seen.has(preset)) return [];
  seen.add(preset);
  const parents = preset.inherits.flatMap((parent) => all.find(({ name }) => name === parent) ?? []);
  return [preset, ...parents.flatMap((parent) => inheritanceChain(parent, all, seen))];
}

function conditionHolds(chain: CmakePreset[]): boolean {
  const { type: test, lhs, rhs } = chain.find(({ condition }) => condition)?.condition ?? {};
  return lhs !== '${hostSystemName}' || (rhs === type()) === (test === 'equals');
}

function settingsOf(chain: CmakePreset[], root: string, sourceDir: string): Map<string, BuildVariable> {
  /** Undefined where a macro has no value that may be read. */
  function expand(text: string | null | undefined, preset: CmakePreset, depth = 0): BuildVariable | undefined {
    if (!text || depth > 4) return undefined;
    const macros = new Map(
      Object.entries({
        sourceDir,
        sourceParentDir: dirname(sourceDir),
        presetName: chain[0]?.name,
        fileDir: join(root, dirname(preset.file)),
        hostSystemName: type(),
        pathListSep: ':',
      }),
    );
    const parts = text.split(/(\$\w*\{\w+\})/).map((part): BuildVariable | undefined => {
      const [, space, name] = /^\$(\w*)\{(\w+)\}$/.exec(part) ?? [];
      if (name === undefined) return { value: part, isOwn: true };
      const setter = space === 'env' ? chain.find(({ environment }) => Object.hasOwn(environment, name)) : undefined;
      if (setter) return expand(setter.environment[name], setter, depth + 1);
      const inherited = READABLE_VARIABLES.includes(name) ? (process.env[name] ?? '') : undefined;
      const value = space ? (name === 'HOME' ? homedir() : inherited) : macros.get(name);
      return value === undefined ? undefined : { value, isOwn: true };
    });
    if (parts.includes(undefined)) return undefined;
    return {
      value: parts.map((part) => part?.value).join(''),
      isOwn: preset.isOwn && parts.every((part) => part?.isOwn),
    };
  }
  const settings = new Map<string, BuildVariable>();
  for (const preset of chain.toReversed()) {
    const given = [
      ...Object.entries(AS_SETTINGS).map(([variable, name]) => [name, preset.environment[variable]] as const),
      ...Object.entries(preset.cacheVariables),
      ['CMAKE_TOOLCHAIN_FILE', preset.toolchainFile] as const,
    ];
    for (const [name, text] of given.filter(([, own]) => own !== undefined)) {
      const setting = expand(text, preset);
      if (setting) settings.set(name, setting);
      else settings.delete(name);
    }
  }
  return settings;
}

/** The first of the user's configure presets that suits this machine. */
export async function readUserPresets(root: string, project: string): Promise<UserSettings | undefined> {
  const source = posix.join(project, USER_PRESETS);
  if (!textIn(root, source)) return undefined;
  const all = await readPresets(root, new Set([source, posix.join(project, 'CMakePresets.json')]));
  const chain = all
    .filter(({ file, hidden, name }) => file === source && !hidden && !isForAnotherPurpose(name))
    .map((preset) => inheritanceChain(preset, all))
    .find(conditionHolds);
  return (
    chain && {
      system: 'cmake',
      source: `${source} (${chain[0]?.name ?? ''})`,
      settings: settingsOf(chain, root, join(root, project)),
    }
  );
}
