import { statfsSync, statSync } from 'node:fs';
import { bytesIn } from '../../workspace/walk.js';
import { MEGABYTE } from './limits.js';

/** No command may take the disk's last bytes, whatever its cap. */
const RESERVE = 128 * MEGABYTE;
const SHORTEST_PAUSE = 2000;
const PAUSE_PER_WALK = 30;

/** What a command has written. Walking its folders is costly, so the disk's free space tells when that is urgent. */
export class DiskMeter {
  readonly #since: number;
  readonly #freeAtStart: number;
  #lastWalk: { free: number; written: number; nextAt: number };

  /** `scratch` was made for the command just now, so it gives the start by the file system's own clock. */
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
    this.#lastWalk = { free, written, nextAt: ended + Math.max(SHORTEST_PAUSE, (ended - began) * PAUSE_PER_WALK) };
    return written >= this.cap;
  }

  #free(): number {
    const { bavail, bsize } = statfsSync(this.scratch);
    return bavail * bsize;
  }
}
