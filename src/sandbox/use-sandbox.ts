import type { SandboxSettings } from '../config/sandbox.js';
import { type WorkspaceContext, useCopy, useCopyAlone, useScratchCopy } from '../workspace/workspaces.js';
import type { Copy } from '../workspace/copy.js';
import { openSandbox, type Sandbox, workingBackend } from './sandbox.js';

/** Where a call runs its commands. A tool's context is one. */
export type SandboxPlace = WorkspaceContext & { project: { settings: { sandbox: SandboxSettings } } };

type SandboxWork<T> = (sandbox: Sandbox, copy: Copy) => Promise<T>;

/** The sandbox of a copy that the caller holds already. */
export function sandboxOf({ project }: SandboxPlace, { source, state }: Copy): Promise<Sandbox> {
  return openSandbox(project.settings.sandbox, { root: project.root, source, state });
}

async function within<T>(hold: typeof useCopyAlone, place: SandboxPlace, work: SandboxWork<T>): Promise<T> {
  // A refusal must leave no new workspace behind.
  await workingBackend(place.project.settings.sandbox);
  return hold(place, async (copy) => work(await sandboxOf(place, copy), copy));
}

/** Lends `work` the place's copy, made or brought in step first, and its sandbox. Others may use it too. */
export function useSandbox<T>(place: SandboxPlace, work: SandboxWork<T>): Promise<T> {
  return within(useCopy, place, work);
}

/** As `useSandbox`, for work that needs the copy's build folder to itself. It waits for its turn. */
export function useSandboxAlone<T>(place: SandboxPlace, work: SandboxWork<T>): Promise<T> {
  return within(useCopyAlone, place, work);
}

/** As `useSandboxAlone`, in a tool's own copy of the place's files. */
export function useScratchSandbox<T>(place: SandboxPlace, name: `.${string}`, work: SandboxWork<T>): Promise<T> {
  return within((at, use) => useScratchCopy(at, name, use), place, work);
}
