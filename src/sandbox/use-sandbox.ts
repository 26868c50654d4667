import type { SandboxSettings } from '../config/sandbox.js';
import { type WorkspaceContext, useCopy, useCopyAlone, useScratchCopy } from '../workspace/workspaces.js';
import type { Copy } from '../workspace/copy.js';
import { openSandbox, type Sandbox, workingBackend } from './sandbox.js';

/** Says which project and workspace a call runs its commands in. A tool's context can be passed as this type. */
export type SandboxContext = WorkspaceContext & { project: { settings: { sandbox: SandboxSettings } } };

type SandboxWork<T> = (sandbox: Sandbox, copy: Copy) => Promise<T>;

/** The sandbox of a copy that the caller holds already. */
export function sandboxOf({ project }: SandboxContext, { source, state }: Copy): Promise<Sandbox> {
  return openSandbox(project.settings.sandbox, { root: project.root, source, state });
}

async function withSandbox<T>(hold: typeof useCopyAlone, context: SandboxContext, work: SandboxWork<T>): Promise<T> {
  // Checked first, so that no workspace is created when no sandbox works.
  await workingBackend(context.project.settings.sandbox);
  return hold(context, async (copy) => work(await sandboxOf(context, copy), copy));
}

/**
 * Runs `work` with the context's copy and its sandbox, after creating or syncing the copy. Other calls may use it too.
 */
export function useSandbox<T>(context: SandboxContext, work: SandboxWork<T>): Promise<T> {
  return withSandbox(useCopy, context, work);
}

/** As `useSandbox`, for work that needs the copy's build folder to itself. It waits for its turn. */
export function useSandboxAlone<T>(context: SandboxContext, work: SandboxWork<T>): Promise<T> {
  return withSandbox(useCopyAlone, context, work);
}

/** As `useSandboxAlone`, but in the scratch copy `name`, which gets the files of ROOT or of the context's workspace. */
export function useScratchSandbox<T>(context: SandboxContext, name: `.${string}`, work: SandboxWork<T>): Promise<T> {
  return withSandbox((at, use) => useScratchCopy(at, name, use), context, work);
}
