import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';

/** An index's content is a function of the code that makes it, whatever the package's version says. */
export function indexVersion(product = '.') {
  const hash = createHash('sha256');
  for (const folder of ['src/cpp', 'src/index', 'src/intent', 'grammars'].map((part) => join(product, part))) {
    const paths = readdirSync(folder, { recursive: true }).map((path) => join(folder, path));
    for (const path of paths.sort()) if (statSync(path).isFile()) hash.update(readFileSync(path));
  }
  hash.update(readFileSync(join(product, 'src/workspace/file-kinds.ts')));
  return hash.digest('hex').slice(0, 12);
}
