// The index of a folder, opened in the test's own process.
import { loadSettings } from '../../dist/config/settings.js';
import { completeIndex, withIndex } from '../../dist/tools/index-access/indexed.js';
import { Project } from '../../dist/tools/project.js';
import { environment } from '../support/product.js';

Object.assign(process.env, environment());

/** It closes after the test `t`, or by `close()` when `t` is null. */
export function openIndex(t, root, index = { exclude: [] }) {
  const project = new Project(root, { ...loadSettings(), index });
  t?.after(() => project.close());
  return {
    project,
    /** As after one of the product's own edits, so that no test waits for a file system's events. */
    read(use = ({ view }) => view, options = {}) {
      project.revision++;
      return withIndex({ project, patient: true, ...options }, use);
    },
    complete: () => completeIndex({ project }),
    close: () => project.close(),
  };
}
