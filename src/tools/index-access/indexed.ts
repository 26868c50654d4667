import type { CodeIndex, IndexRequest } from '../../index/code-index.js';
import type { QueryContext, TreeView } from '../../index/model.js';
import type { Semantics } from '../../sema/answers.js';
import type { Project } from '../project.js';

/** A tree's present files, and the semantic queries over them. */
export interface IndexedTree {
  view: TreeView;
  semantics: Semantics;
  queryContext: QueryContext;
  /** Runs `work`. If it needs something that is not parsed yet, parses that and runs `work` again. */
  compute<T>(work: () => T): Promise<T>;
}

/** What the index needs from its caller. A tool can pass its `ToolContext`. */
export interface IndexCaller extends IndexRequest {
  project: Project;
}

let openIndex: ((project: Project) => CodeIndex) | undefined;

async function indexOf({ project }: IndexCaller): Promise<CodeIndex> {
  const { CodeIndex } = await import('../../index/code-index.js');
  return project.use((openIndex ??= (opened) => new CodeIndex(opened, new URL('worker.js', import.meta.url))));
}

/**
 * Runs `use` on the caller's tree, brought up to date. It is run again each time that it needs something which is not
 * parsed yet, so it must have no effects. After an `await`, it should read the code inside `compute`.
 */
export async function withIndex<T>(caller: IndexCaller, use: (code: IndexedTree) => T | Promise<T>): Promise<T> {
  const { semanticsOf } = await import('../../sema/semantics.js');
  return (await indexOf(caller)).read(caller, (view, queryContext) =>
    use({ view, semantics: semanticsOf(view), queryContext, compute: (work) => view.compute(work, queryContext) }),
  );
}

/** Waits until the declarations of every file are parsed. */
export async function completeIndex(caller: IndexCaller): Promise<TreeView> {
  return (await indexOf(caller)).complete(caller);
}
