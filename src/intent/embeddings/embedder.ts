import type { Progress } from '../../support/progress.js';

export type InputType = 'query' | 'passage';

/** Turns texts into vectors, away from the thread that answers queries. */
export interface Embedder {
  /** Equal for two embedders only when their vectors may be compared. */
  readonly identity: string;
  /** A small model of English does best on a few plain words; a service's model can take the code as it is. */
  readonly reads: 'gist' | 'source';
  readonly batchSize: number;
  embed(texts: string[], type: InputType, onProgress?: (progress: Progress) => void): Promise<Float32Array[]>;
  close(): void;
}
