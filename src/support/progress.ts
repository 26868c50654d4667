/** How far long work has come. A host gets it as a notification, a terminal as a bar. */
export interface Progress {
  message: string;
  /** A decision that stays worth knowing after later messages, such as the build system that was chosen. */
  notice?: string;
  done?: number;
  total?: number;
}

/** The signal that cancels long work, and the callback through which it reports progress. */
export interface CallContext {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}
