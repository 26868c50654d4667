import { closest } from 'fastest-levenshtein';
import { UserError } from '../support/errors.js';
import applyPatch from './editing/apply-patch.js';
import checkCode from './building/check-code.js';
import findClass from './navigation/find-class.js';
import findDefinition from './navigation/find-definition.js';
import findFunction from './navigation/find-function.js';
import findReferences from './navigation/find-references.js';
import getFileOutline from './reading/get-file-outline.js';
import getFunctionCalls from './navigation/get-function-calls.js';
import getInheritanceChain from './navigation/get-inheritance-chain.js';
import queryCodeIntent from './navigation/query-code-intent.js';
import readCode from './reading/read-code.js';
import renameSymbol from './editing/rename-symbol.js';
import runInSandbox from './building/run-in-sandbox.js';
import runTests from './building/run-tests.js';
import searchText from './reading/search-text.js';
import selectPatch from './verification/select-patch.js';
import type { Tool } from './tool.js';
import traceReproduction from './verification/trace-reproduction.js';
import workspace from './editing/workspace.js';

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
