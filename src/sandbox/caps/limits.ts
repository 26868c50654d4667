import { totalmem } from 'node:os';
import type { SandboxSettings } from '../../config/sandbox.js';

export const CAPS = ['time', 'memory', 'processes', 'disk', 'output'] as const;

export type Cap = (typeof CAPS)[number];

/** In seconds, bytes, or processes and threads. */
export type Limits = Record<Cap, number>;

export const MEGABYTE = 2 ** 20;

export const LONGEST_SECONDS = 86_400;

export function limitsOf({ limits }: SandboxSettings, timeoutSeconds: number): Limits {
  const machine = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  return {
    time: Math.min(timeoutSeconds, LONGEST_SECONDS),
    memory: (limits.memoryMegabytes ?? Math.floor((machine * 0.75) / MEGABYTE)) * MEGABYTE,
    processes: limits.processes,
    disk: limits.diskMegabytes * MEGABYTE,
    output: limits.outputMegabytes * MEGABYTE,
  };
}

/** Which cap ended a command, its size, and what raises it. */
export function describeCap(cap: Cap, limits: Limits): string {
  if (cap === 'time') return `Stopped at the time cap of ${limits.time} s; timeoutSeconds raises it.`;
  const [size, setting] =
    cap === 'processes' ? [limits.processes, cap] : [`${limits[cap] / MEGABYTE} MB`, `${cap}Megabytes`];
  const orElse = cap === 'disk' ? ', or because the disk was nearly full' : '';
  return `Stopped at the ${cap} cap of ${size}${orElse}; the user's setting sandbox.limits.${setting} raises it.`;
}
