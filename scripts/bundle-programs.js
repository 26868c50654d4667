// Node spends about a millisecond on each module that it loads, and a server's start needs hundreds. So the command
// and the indexing thread run from a bundle. The separate modules in dist/ serve the tests and the smaller programs.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, posix } from 'node:path';
import { build } from 'esbuild';

/** One level below dist/, like the module that finds the package's files. */
const FOLDER = 'dist/bundle';
const PROGRAMS = ['cli/main', 'tools/index-access/worker'];

/** The dependencies that every start loads and that have many files. */
const INLINED = /^(zod|execa|yaml|cli-progress|fast-xml-parser|@modelcontextprotocol\/(server|node))(\/|$)/;

const ownModules = {
  name: 'own-modules',
  setup(plugin) {
    plugin.onResolve({ filter: /^[^.]/ }, ({ path, importer }) =>
      INLINED.test(path) || importer.includes('/node_modules/') ? undefined : { path, external: true },
    );
    plugin.onLoad({ filter: /\.ts$/ }, ({ path }) => {
      const place = `new URL('../${posix.relative('src', path).replace(/ts$/, 'js')}', import.meta.url)`;
      const contents = readFileSync(path, 'utf8')
        // A module finds its neighbours from its own place in dist/.
        .replaceAll('import.meta.url', place)
        // Only in this form can esbuild leave out what is not used, such as the messages in fifty languages.
        .replace("import { z } from 'zod'", "import * as z from 'zod'");
      return { contents, loader: 'ts' };
    });
  },
};

/** Gives the folders of the packages that it copied from. */
export async function bundlePrograms() {
  rmSync(FOLDER, { recursive: true, force: true });
  const results = await Promise.all(
    PROGRAMS.map((program) =>
      build({
        entryPoints: [`./src/${program}.ts`],
        outdir: FOLDER,
        chunkNames: `${basename(program)}-[hash]`,
        bundle: true,
        splitting: true,
        format: 'esm',
        platform: 'node',
        target: 'node20',
        // For the CommonJS among the dependencies.
        banner: {
          js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
        },
        metafile: true,
        plugins: [ownModules],
      }),
    ),
  );
  for (const program of PROGRAMS) {
    const bundle = posix.relative(posix.dirname(`dist/${program}`), `${FOLDER}/${basename(program)}.js`);
    writeFileSync(`dist/${program}.js`, `#!/usr/bin/env node\nimport '${bundle}';\n`);
  }
  const inputs = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  return [...new Set(inputs.flatMap((input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []))].sort();
}
