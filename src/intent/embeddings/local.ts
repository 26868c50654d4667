import { type ChildProcess, fork } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../../support/errors.js';
import { realPath } from '../../support/file-system.js';
import type { Progress } from '../../support/progress.js';
import type { Embedder, InputType } from './embedder.js';

export interface EmbeddingRequest {
  id: number;
  texts: string[];
}

export type EmbeddingReply = { id: number; vectors: Float32Array[] } | { progress: Progress } | { failure: string };

interface PendingRequest {
  resolve: (vectors: Float32Array[]) => void;
  reject: (error: Error) => void;
  onProgress?: (progress: Progress) => void;
}

const isFolder = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

/** Another model can be put in the same folder, so the identity includes the sizes and times of the weight files. */
function folderIdentity(folder: string): string {
  const weights = join(folder, 'onnx');
  const stamps = (isFolder(weights) ? readdirSync(weights) : []).map((name) => {
    const { size, mtimeMs } = statSync(join(weights, name));
    return [name, size, mtimeMs];
  });
  return JSON.stringify([folder, stamps]);
}

/** A model from the hub or a folder. It runs in a process of its own, which can be ended in mid-batch. */
export class LocalEmbedder implements Embedder {
  readonly identity: string;
  readonly reads = 'gist';
  readonly batchSize = 16;
  readonly #model: string;
  readonly #waiters = new Map<number, PendingRequest>();
  #child: ChildProcess | undefined;
  #lastId = 0;

  constructor(model: string) {
    this.#model = isFolder(model) ? realPath(model) : model;
    this.identity = isFolder(model) ? folderIdentity(this.#model) : model;
  }

  embed(texts: string[], _type: InputType, onProgress?: (progress: Progress) => void): Promise<Float32Array[]> {
    return new Promise((resolve, reject) => {
      const request: EmbeddingRequest = { id: ++this.#lastId, texts };
      this.#waiters.set(request.id, { resolve, reject, onProgress });
      (this.#child ??= this.#start()).send(request);
    });
  }

  close(): void {
    this.#stop('it was closed');
  }

  #start(): ChildProcess {
    const child = fork(new URL('model-process.js', import.meta.url), [this.#model], {
      execArgv: [],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    const lost = (reason: string): void => {
      if (this.#child === child) this.#stop(reason);
    };
    child.on('message', (reply: EmbeddingReply) => {
      if ('failure' in reply) lost(reply.failure);
      else if ('progress' in reply) this.#waiters.forEach(({ onProgress }) => onProgress?.(reply.progress));
      else {
        this.#waiters.get(reply.id)?.resolve(reply.vectors);
        this.#waiters.delete(reply.id);
      }
    });
    child.on('error', ({ message }) => lost(message));
    child.on('exit', (code, signal) => lost(`its process ended with ${signal ?? `code ${code ?? 0}`}`));
    return child;
  }

  #stop(reason: string): void {
    this.#child?.kill('SIGKILL');
    this.#child = undefined;
    const error = new UserError(
      `The embedding model ${this.#model} can't be used: ${reason.replace(/\.$/, '')}.`,
      'Set CPPMEND_EMBEDDING_MODEL to a hub name, a folder with an ONNX model, or none; HF_ENDPOINT names a mirror.',
    );
    for (const { reject } of this.#waiters.values()) reject(error);
    this.#waiters.clear();
  }
}
