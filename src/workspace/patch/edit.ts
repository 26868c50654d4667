/** `text` ends as the patch has it: in LF, in CRLF, or in nothing where it says that the file's last newline is missing. */
export interface HunkLine {
  sign: ' ' | '-' | '+';
  text: string;
}

export interface Hunk {
  lines: HunkLine[];
  /** The index of its first old line, as the patch claims it. */
  start?: number;
  /** Lines that come before it, outermost first, such as its function's signature. */
  headings: string[];
  atEnd?: boolean;
}

export interface Replacement {
  search: string;
  replace: string;
  /** A block quotes lines; an entry of `edits` may quote a part of one. */
  wholeLines: boolean;
}

/** New text for the characters from `from` up to `to`. */
export interface TextEdit {
  from: number;
  to: number;
  text: string;
}

/** Changes at known offsets. The offsets refer to `seen`, which is the file's text with LF for each line end. */
export interface SpanEdit {
  file: string;
  seen: string;
  spans: TextEdit[];
}

/** A forward hunk of `git diff --binary`. */
export interface BinaryHunk {
  method: string;
  lines: string[];
  /** The id of the content that it applies to. */
  oldBlob?: string;
}

export type EditBody =
  | { form: 'hunks'; hunks: Hunk[] }
  | ({ form: 'replacement' } & Replacement)
  | ({ form: 'spans' } & Omit<SpanEdit, 'file'>)
  | { form: 'sketch'; lines: string[] }
  | ({ form: 'binary' } & BinaryHunk);

/** What a patch of any format asks of one file. */
export interface FileEdit {
  path: string;
  action: 'change' | 'create' | 'delete' | 'rename' | 'copy';
  /** The source of a rename or a copy. */
  from?: string;
  mode?: number;
  body: EditBody;
}

/** A patch's lines, without their LF, and a way to tell a file's name from prose. */
export interface PatchText {
  lines: string[];
  exists: (path: string) => boolean;
}

/** What one format found at a line, and the index of the first line after it. */
export interface ParsedEdits {
  edits: FileEdit[];
  next: number;
}
