import { closest } from 'fastest-levenshtein';
import { UserError } from '../config/errors.js';
import applyPatch from './apply-patch.js';
import checkCode from './check-code.js';
import findClass from './find-class.js';
import findDefinition from './find-definition.js';
import findFunction from './find-function.js';
import findReferences from './find-references.js';
import getFileOutline from './get-file-outline.js';
import getFunctionCalls from './get-function-calls.js';
import getInheritanceChain from './get-inheritance-chain.js';
import queryCodeIntent from './query-code-intent.js';
import readCode from './read-code.js';
import renameSymbol from './rename-symbol.js';
import runInSandbox from './run-in-sandbox.js';
import runTests from './run-tests.js';
import searchText from './search-text.js';
import selectPatch from './select-patch.js';
import type { Tool } from './tool.js';
import traceReproduction from './trace-reproduction.js';
import workspace from './workspace.js';

export const TOOLS: readonly Tool[] = [
  queryCodeIntent,
  findClass,
  findFunction,
  getInheritanceChain,
  getFunctionCalls,
  findReferences,
  findDefinition,
  getFileOutline,
  readCode,
  searchText,
  applyPatch,
  renameSymbol,
  runInSandbox,
  checkCode,
  runTests,
  traceReproduction,
  workspace,
  selectPatch,
];

export function findTool(name: string, offered: readonly Tool[] = TOOLS): Tool {
  const tool = offered.find((candidate) => candidate.name === name);
  if (tool) return tool;
  if (TOOLS.some((candidate) => candidate.name === name)) {
    throw new UserError(
      `${name} is not offered, because the server is read-only.`,
      'The user can start it without --read-only.',
    );
  }
  const names = offered.map((candidate) => candidate.name);
  const shown = name.slice(0, 64);
  throw new UserError(
    `There is no tool "${shown}".`,
    `The nearest is ${closest(shown, names)}; the tools are ${names.join(', ')}.`,
  );
}
