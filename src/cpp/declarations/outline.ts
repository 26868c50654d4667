import type { TokenBuffer, Range } from '../token-buffer.js';
import type { Declaration, DeclarationBase, FileFacts } from '../facts.js';
import type { TextRange } from '../lexer.js';
import type { Token } from '../tokens.js';
import type { MacroConfiguration } from '../preprocessor/configurations.js';
import { conditionOf } from '../preprocessor/preprocess.js';
import type { Expression, TemplateParameter } from '../ast/nodes.js';

import { readDeclaredName, type NameTokens } from './names.js';

/** Where a declaration is written. */
export interface EnclosingScope {
  parent?: number;
  /** The name of the enclosing class, which is empty for an unnamed one. Absent outside classes. */
  className?: string;
  /** The last access specifier so far was `protected` or `private`. */
  nonPublic?: boolean | undefined;
}

/** A declaration's first token, and what its template heads say. */
export interface DeclarationStart extends EnclosingScope {
  from: number;
  templates?: TemplateParameter[][];
  constraint?: Expression;
}

interface OutlineState {
  /**
   * Maps each declaration read so far to its index, by a key that is the same in every `#if` configuration. Undefined
   * if the file has only one configuration.
   */
  known: Map<string, number> | undefined;
  fresh: MacroConfiguration['fresh'];
  /** The index of the file's own first token. Those before it open the scopes that the file is included in. */
  ownFrom: number;
  /** Returns the range that the lexer skipped after this brace, and confirms that it is a function's body. */
  claimSkippedBody(brace: Token): TextRange | undefined;
}

/** Adds the declarations of one configuration of a file to those of the earlier ones. */
export class Outline {
  /** How often each key has come up in this configuration. */
  private readonly counts = new Map<string, number>();
  /** For each token, the index of the next token (or itself) in an `#if` branch that no earlier configuration had. */
  private readonly nextFresh?: Int32Array;

  constructor(
    readonly code: TokenBuffer,
    readonly facts: FileFacts,
    readonly progress: OutlineState,
  ) {
    const { fresh } = progress;
    if (!fresh) return;
    const { tokens } = code;
    this.nextFresh = new Int32Array(tokens.length);
    for (let [at, next] = [tokens.length - 1, tokens.length]; at >= 0; at--) {
      this.nextFresh[at] = next = fresh.has(tokens[at]?.branch) ? at : next;
    }
  }

  /** Whether the tokens hold anything that has not been read yet. */
  isFresh({ from, to }: Range): boolean {
    return !this.nextFresh || (this.nextFresh[from] ?? to) < to;
  }

  /** Builds the fields that all declarations share. `nameAt` is the name's token, or the first token if unnamed. */
  declared(opening: DeclarationStart, name: string, nameAt: number, to: number): DeclarationBase {
    const { code } = this;
    const { line, branch } = code.at(nameAt);
    let endLine = Math.max(line, code.at(to - 1).line);
    // Tokens from a macro's body have the line of the macro's name, but its arguments may continue on later lines.
    if (code.at(to - 1).macro !== undefined)
      for (let at = nameAt; at < to; at++) endLine = Math.max(endLine, code.at(at).line);
    const declared: DeclarationBase = { name, line, startLine: Math.min(line, code.at(opening.from).line), endLine };
    if (opening.parent !== undefined) declared.parent = opening.parent;
    if (opening.templates) declared.templates = opening.templates;
    if (opening.constraint !== undefined) declared.constraint = opening.constraint;
    const { nth, macro } = code.at(code.text(nameAt) === '~' ? nameAt + 1 : nameAt);
    if (nth > 0) declared.nth = nth;
    if (macro !== undefined) declared.macro = macro;
    const freshAt = this.nextFresh?.[opening.from] ?? to;
    const variant = freshAt < to && this.nextFresh?.[nameAt] !== nameAt ? code.at(freshAt).branch : branch;
    return variant?.condition ? Object.assign(declared, conditionOf(variant)) : declared;
  }

  /** Like `declared`, for a name that may have scopes and template arguments. */
  declaredAs(opening: DeclarationStart, written: NameTokens, to: number): DeclarationBase {
    const qualifier = readDeclaredName(this.code, written);
    const last = qualifier.pop();
    const declared = this.declared(opening, last?.name ?? '', written.last, to);
    if (qualifier.length > 0) declared.qualifier = qualifier;
    if (last?.args && !last.name.startsWith('~')) declared.specialization = last.args;
    return declared;
  }

  /** Adds a declaration and returns its index. If an earlier configuration had it too, returns that one's index. */
  add(declaration: Declaration): number {
    const { known } = this.progress;
    if (!known) return this.facts.declarations.push(declaration) - 1;
    const { kind, name, line } = declaration;
    const key = `${line} ${kind} ${name} ${'parameters' in declaration ? declaration.parameters.length : ''}`;
    const count = this.counts.get(key) ?? 0;
    this.counts.set(key, count + 1);
    const index = known.get(`${key} ${count}`) ?? this.facts.declarations.push(declaration) - 1;
    known.set(`${key} ${count}`, index);
    return index;
  }
}
