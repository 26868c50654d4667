import type { CodeIndex, Request } from '../../index/code-index.js';
import type { TreeView } from '../../index/model.js';
import type { Semantics } from '../../sema/answers.js';
import type { Project } from '../project.js';

/** A tree as it is now, and what its names mean. */
export interface Code {
  view: TreeView;
  semantics: Semantics;
}

/** A tool's context is one. */
export interface Caller extends Request {
  project: Project;
}

async function indexOf({ project }: Caller): Promise<CodeIndex> {
  const { openIndex } = await import('../../index/code-index.js');
  return project.use(openIndex);
}

/** Runs `use` on the caller's tree, brought up to date. It runs again if the index had to be mended meanwhile. */
export async function withIndex<T>(caller: Caller, use: (code: Code) => T | Promise<T>): Promise<T> {
  const { semanticsOf } = await import('../../sema/semantics.js');
  return (await indexOf(caller)).read(caller, (view) => use({ view, semantics: semanticsOf(view) }));
}

/** Waits until every file is indexed and its calls are resolved. */
export async function completeIndex(caller: Caller): Promise<TreeView> {
  return (await indexOf(caller)).complete(caller);
}
