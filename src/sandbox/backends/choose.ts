import { UserError } from '../../support/errors.js';
import type { SandboxSettings } from '../../config/sandbox.js';
import { findProgram, standardProgram } from '../../support/programs.js';
import type { Backend, BackendRefusal } from './backend.js';
import { probeBubblewrap } from './bubblewrap.js';
import { probeContainer, pullImage } from './container.js';
import { probeSeatbelt } from './seatbelt.js';

const unconfined: Backend = {
  name: 'unconfined',
  remaps: false,
  commandLine: ({ argv, env }) => ({ file: standardProgram('env'), args: argv, env }),
};

async function probeEngines(image: string): Promise<Backend | BackendRefusal> {
  const docker = await probeContainer('docker', image);
  if ('name' in docker || !findProgram('podman')) return docker;
  return probeContainer('podman', image);
}

/**
 * Probes the back end that the settings ask for, and gives it or the reason why it fails. It never falls back to a
 * weaker one.
 */
export async function probeSandbox({
  unconfined: asked,
  backend,
  image,
}: SandboxSettings): Promise<Backend | BackendRefusal> {
  if (asked) return unconfined;
  if (process.platform === 'win32') {
    return { cause: 'Commands cannot be confined on Windows itself.', remedy: 'Run cppmend in WSL 2.' };
  }
  if (backend === 'docker' || backend === 'podman') return probeContainer(backend, image);
  if (backend === 'auto' && image) return probeEngines(image);
  if (backend === 'seatbelt' || (backend === 'auto' && process.platform === 'darwin')) return probeSeatbelt();
  return probeBubblewrap();
}

/** If the settings select a container engine, pulls their image unless the engine already has it. */
export async function ensureImage(
  { unconfined: asked, backend, image }: SandboxSettings,
  signal?: AbortSignal,
): Promise<void> {
  const engines = (['docker', 'podman'] as const).filter((engine) => backend === 'auto' || backend === engine);
  if (asked || !image || engines.length === 0) return;
  const errorTexts = [];
  for (const engine of engines) {
    const errorText = await pullImage(engine, image, signal);
    if (errorText === undefined) return;
    errorTexts.push(errorText);
  }
  throw new UserError(
    `The image ${image} could not be pulled: ${errorTexts.join('; ')}.`,
    'Check that Docker or Podman runs and reaches the registry, or build the image under that name.',
  );
}
