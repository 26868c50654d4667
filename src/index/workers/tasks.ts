import { defineTask } from './task.js';

export const READ_COMMANDS = defineTask('commands', async () => {
  return (await import('../tree/compile-commands.js')).readCompileCommands;
});
export const SCAN = defineTask('scan', async (store) => (await import('./scan.js')).scan.bind(undefined, store));
export const PARSE = defineTask('parse', async (store) => (await import('./parse.js')).declarationParser(store));
export const PARSE_BODIES = defineTask('bodies', async (store) => (await import('./parse.js')).bodyParser(store));

export const INDEX_TASKS = [READ_COMMANDS, SCAN, PARSE, PARSE_BODIES];
