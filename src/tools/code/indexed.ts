import type { CodeIndex, Request } from '../../index/code-index.js';
import type { Asker, TreeView } from '../../index/model.js';
import type { Semantics } from '../../sema/answers.js';
import type { Project } from '../project.js';

/** A tree as it is now, and what its names mean. */
export interface Code {
  view: TreeView;
  semantics: Semantics;
  asker: Asker;
  /** Runs `work`, and again whenever it has needed something that was not parsed yet. */
  compute<T>(work: () => T): Promise<T>;
}

/** A tool's context is one. */
export interface Caller extends Request {
  project: Project;
}

let openIndex: ((project: Project) => CodeIndex) | undefined;

async function indexOf({ project }: Caller): Promise<CodeIndex> {
  const { CodeIndex } = await import('../../index/code-index.js');
  return project.use((openIndex ??= (opened) => new CodeIndex(opened, new URL('worker.js', import.meta.url))));
}

/**
 * Runs `use` on the caller's tree, brought up to date. It is run again each time that it needs something which is not
 * parsed yet, so it must have no effects. After an `await`, it should read the code inside `compute`.
 */
export async function withIndex<T>(caller: Caller, use: (code: Code) => T | Promise<T>): Promise<T> {
  const { semanticsOf } = await import('../../sema/semantics.js');
  return (await indexOf(caller)).read(caller, (view, asker) =>
    use({ view, semantics: semanticsOf(view), asker, compute: (work) => view.compute(work, asker) }),
  );
}

/** Waits until the declarations of every file are parsed. */
export async function completeIndex(caller: Caller): Promise<TreeView> {
  return (await indexOf(caller)).complete(caller);
}
