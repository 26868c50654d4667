// Compiles src/ to dist/, one module per file, bundles the programs, and puts the grammar's wasm in grammars/. Types are checked by `tsc`.
import { chmodSync, copyFileSync, cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { bundlePrograms } from './bundle-programs.js';
import { bundleTransformers } from './bundle-transformers.js';
import { writeNotices } from './bundled-notices.js';
import { indexVersion } from './index-version.js';
import { writeSkill } from './skill.js';
import { writeStandardLibrary } from './standard-library.js';

await build({
  entryPoints: ['src/**/*.ts'],
  outbase: 'src',
  outdir: 'dist',
  format: 'esm',
  platform: 'node',
  target: 'node20',
});
cpSync('src/sandbox/scripts', 'dist/sandbox/scripts', { recursive: true });
cpSync('src/toolchain/scripts', 'dist/toolchain/scripts', { recursive: true });
copyFileSync('src/repair/export/run.sh', 'dist/repair/export/run.sh');
await bundleTransformers();
writeNotices(await bundlePrograms());
chmodSync('dist/cli/main.js', 0o755);
mkdirSync('grammars', { recursive: true });
copyFileSync('node_modules/tree-sitter-cpp/tree-sitter-cpp.wasm', 'grammars/tree-sitter-cpp.wasm');
await writeStandardLibrary();
await writeSkill();
writeFileSync('dist/index/version', indexVersion());
