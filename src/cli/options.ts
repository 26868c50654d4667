import { type Command, InvalidArgumentError, Option } from 'commander';

/** Adds the flags of `SandboxFlags`. */
export function withSandboxFlags(command: Command): Command {
  return command
    .option('--image <image>', 'run commands in this Docker or Podman image')
    .option(
      '--allow-prepare-network',
      'let the project use the network once to fetch its dependencies, while it configures or runs its prepare command',
    )
    .option('--unconfined', "run commands without a sandbox, with your own user's rights");
}

export const resultsOption = (byDefault: string): Option =>
  new Option('--results <form>', `send each result as text alone, or as both text and JSON (${byDefault})`).choices([
    'text',
    'both',
  ]);

export function positiveInteger(value: string): number {
  if (!/^[1-9]\d*$/.test(value)) throw new InvalidArgumentError('Give a whole number above 0.');
  return Number(value);
}

export function positiveNumber(value: string): number {
  if (!(Number(value) > 0)) throw new InvalidArgumentError('Give a number above 0.');
  return Number(value);
}

export const CLONES_FLAG = [
  '--clones <pattern>',
  'read GitHub repositories from this place instead of github.com, such as /data/{owner}/{name}',
] as const;
