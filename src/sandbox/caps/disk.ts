import { statfsSync, statSync } from 'node:fs';
import { bytesIn } from '../../workspace/walk.js';
import { MEGABYTE } from './limits.js';

/** Free space that every command must leave on the disk, whatever its cap. */
const RESERVE = 128 * MEGABYTE;
const SHORTEST_PAUSE = 2000;
const PAUSE_TO_WALK_RATIO = 30;

/**
 * Measures how much a command has written. Walking its folders is slow, so that is done at intervals, or at once if the
 * drop in free space suggests that the cap has been reached.
 */
export class DiskMeter {
  readonly #since: number;
  readonly #freeAtStart: number;
  #lastWalk: { free: number; written: number; nextAt: number };

  /** `scratch` has just been created, so its ctime is the command's start time by the file system's own clock. */
  constructor(
    private readonly scratch: string,
    private readonly folders: string[],
    private readonly cap: number,
  ) {
    this.#since = statSync(scratch).ctimeMs;
    this.#freeAtStart = this.#free();
    this.#lastWalk = { free: this.#freeAtStart, written: 0, nextAt: performance.now() + SHORTEST_PAUSE };
  }

  async isOver(): Promise<boolean> {
    const free = this.#free();
    if (free < RESERVE && free < this.#freeAtStart / 2) return true;
    const began = performance.now();
    const estimate = this.#lastWalk.written + this.#lastWalk.free - free;
    if (estimate < this.cap && began < this.#lastWalk.nextAt) return false;
    let written = 0;
    for (const folder of this.folders) written += await bytesIn(folder, ({ ctimeMs }) => ctimeMs >= this.#since);
    const ended = performance.now();
    this.#lastWalk = { free, written, nextAt: ended + Math.max(SHORTEST_PAUSE, (ended - began) * PAUSE_TO_WALK_RATIO) };
    return written >= this.cap;
  }

  #free(): number {
    const { bavail, bsize } = statfsSync(this.scratch);
    return bavail * bsize;
  }
}
