import { append } from '../../support/collections.js';
import { withoutLines } from '../../cpp/ast/mentions.js';
import type { CodeSymbol, SymbolKind } from '../model.js';
import { memoize } from './memoize.js';
import { classOf, ownerOf, qualifiedNameOf } from './owners.js';
import { declarationsOf, entityOf, hasBody } from './redeclarations.js';
import { sees } from './visibility.js';
import {
  isClass,
  isFriend,
  isStandard,
  type Decl,
  type SourceFile,
  sourceFileOf,
  type SemaContext,
} from './context.js';

/** An id is a hash of the file's path, by which the file is found again, followed by a hash of the declaration. */
const FILE_DIGITS = 5;
const DECL_DIGITS = 4;
const ID = new RegExp(`^[0-9a-z]{${FILE_DIGITS + DECL_DIGITS}}$`);

/** FNV-1a. */
function digest(text: string, digits: number): string {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return ((hash >>> 0) % 36 ** digits).toString(36).padStart(digits, '0');
}

const idsOf = memoize((sourceFile: SourceFile): { ids: Map<Decl, string>; decls: Map<string, Decl> } => {
  const [ids, decls, repeats] = [new Map<Decl, string>(), new Map<string, Decl>(), new Map<string, number>()];
  const prefix = digest(sourceFile.file, FILE_DIGITS);
  for (const decl of sourceFile.decls) {
    const { declaration, parent, namespace } = decl;
    const { kind, name, specialization } = declaration;
    const outer = parent && parent.declaration.kind !== 'namespace' ? ids.get(parent) : namespace.path;
    const detail = 'signature' in declaration ? declaration.signature : withoutLines(specialization);
    const written = [outer, kind, name, detail, hasBody(decl)].join(' ');
    let id: string;
    do {
      const repeat = repeats.get(written) ?? 0;
      repeats.set(written, repeat + 1);
      id = prefix + digest(`${repeat} ${written}`, DECL_DIGITS);
    } while (decls.has(id));
    ids.set(decl, id);
    decls.set(id, decl);
  }
  return { ids, decls };
});

export function idOf(decl: Decl): string {
  return idsOf(decl.sourceFile).ids.get(decl) ?? '';
}

const filesByDigest = memoize(({ source }: SemaContext): Map<string, string[]> => {
  const files = new Map<string, string[]>();
  for (const file of source.files()) append(files, digest(file, FILE_DIGITS), file);
  return files;
});

export function declWithId(sema: SemaContext, id: string): Decl | undefined {
  for (const file of (ID.test(id) && filesByDigest(sema).get(id.slice(0, FILE_DIGITS))) || []) {
    const sourceFile = sourceFileOf(sema, file);
    const decl = sourceFile && idsOf(sourceFile).decls.get(id);
    if (decl) return decl;
  }
  return undefined;
}

/** Undefined for a declaration that is not a symbol: a using-declaration, a friend class, or something unnamed. */
export function kindOf(decl: Decl): SymbolKind | undefined {
  const { kind, name, qualifier } = decl.declaration;
  if (!name || (isClass(decl) && isFriend(decl))) return undefined;
  switch (kind) {
    case 'using':
    case 'using-namespace':
      return undefined;
    case 'namespace-alias':
      return 'alias';
    case 'enumerator':
      return 'variable';
    case 'namespace':
      return decl.namespace.name === name ? kind : undefined;
    case 'function':
    case 'variable': {
      const isMember = !!classOf(decl) || (!!qualifier && !!ownerOf(decl).missing);
      return isMember ? (kind === 'function' ? 'method' : 'field') : kind;
    }
    default:
      return kind;
  }
}

/** A symbol with this declaration's location and the id of the entity that it declares. */
export const symbolAt = memoize((decl: Decl): CodeSymbol => {
  const { declaration, sourceFile } = decl;
  const { line, startLine, endLine, condition } = declaration;
  const entity = entityOf(decl);
  const isDeclaredApart = entity === decl && !('hasBody' in declaration);
  const declared =
    isDeclaredApart &&
    declarationsOf(decl).find(
      (other) => other !== decl && !isStandard(other) && sees(sourceFile, other.sourceFile.file),
    );
  return {
    id: idOf(entity),
    qualifiedName: qualifiedNameOf(decl),
    kind: kindOf(decl) ?? (isClass(decl) ? decl.declaration.kind : 'variable'),
    file: sourceFile.file,
    line,
    startLine,
    endLine,
    hasBody: hasBody(decl),
    ...('signature' in declaration && { signature: declaration.signature }),
    ...(condition !== undefined && { condition }),
    ...(declared && { declaration: { file: declared.sourceFile.file, line: declared.declaration.line } }),
  };
});
