#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { describeError, UsageError } from '../support/errors.js';
import { packageVersion } from '../support/folders.js';
import batch from './batch.js';
import call from './call.js';
import clean from './clean.js';
import doctor from './doctor.js';
import fix from './fix.js';
import hostConfig from './host-config.js';
import index from './index-command.js';
import locate from './locate.js';
import serve from './serve.js';
import worker from './worker.js';

const program = new Command('cppmend')
  .description("A compiler's view of a C++ repository, a sandbox and safe edits for coding agents.")
  .version(packageVersion())
  .showHelpAfterError('Add --help for the usage.')
  .enablePositionalOptions()
  .exitOverride();

for (const register of [serve, index, call, locate, fix, batch, worker, clean, doctor, hostConfig]) register(program);

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  } else {
    console.error(`cppmend: ${describeError(error)}`);
    process.exitCode = error instanceof UsageError ? 2 : 1;
  }
}
