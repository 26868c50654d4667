import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

/** A folder imports only from the folders after it. */
const LAYERS = [
  'cli',
  'batch',
  'repair',
  'mcp',
  'tools',
  'verify',
  'intent',
  'index',
  'sema',
  'cpp',
  'toolchain',
  'sandbox',
  'workspace',
  'roles',
  'schemas',
  'models',
  'config',
  'support',
];

const folders = (names, message) => ({ regex: `^(\\.\\./)+(${names.join('|')})/`, message });

function forbiddenImports(layer) {
  const above = LAYERS.slice(0, LAYERS.indexOf(layer));
  const behindTheServer = LAYERS.slice(LAYERS.indexOf('mcp'), LAYERS.indexOf('roles'));
  return [
    above.length > 0 && folders(above, `${layer}/ imports only from the folders below it: see docs/architecture.md.`),
    layer === 'repair' && folders(behindTheServer, 'repair/ reaches the code only through an MCP client.'),
    layer !== 'mcp' && {
      regex: '^@modelcontextprotocol/(server|node)',
      message: "Only mcp/ knows the protocol's server side.",
    },
  ].filter(Boolean);
}

export default defineConfig(
  { ignores: ['dist', '.hosts'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ['examples/**/*.ts'], extends: [typescript.configs.strict] },
  {
    files: ['src/**/*.ts'],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { project: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      '@typescript-eslint/explicit-module-boundary-types': 'error',
      '@typescript-eslint/no-confusing-void-expression': [
        'error',
        { ignoreArrowShorthand: true, ignoreVoidReturningFunctions: true },
      ],
      '@typescript-eslint/no-unnecessary-condition': ['error', { allowConstantLoopConditions: true }],
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
    },
  },
  LAYERS.map((layer) => ({
    files: [`src/${layer}/**`],
    rules: { 'no-restricted-imports': ['error', { patterns: forbiddenImports(layer) }] },
  })),
);
