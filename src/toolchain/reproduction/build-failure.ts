// A Test that does not build may hold a typo, or show the very bug, or use what the issue asks to have added.
import { posix } from 'node:path';
import { decodeText } from '../../support/text.js';
import { tryReadInside } from '../../workspace/files.js';
import { unignoredPaths } from '../../workspace/listing.js';
import { type Diagnostic, placeText } from '../diagnostics/diagnostic.js';
import { identifierOf } from '../diagnostics/readers/linker.js';
import {
  broken,
  type ReproductionRequest,
  isTestFile,
  issueNames,
  issueQuotes,
  issueSpeaksOf,
  type FailureClassification,
  occurrences,
} from './claim.js';

const SYNTAX = /^(?:expected |missing terminating|stray |unterminated |extraneous |invalid preprocessing)/;
const MISSING_HEADER = /^'?(.+?)'?(?:: No such file or directory| file not found)/;

const UNQUALIFIED = [
  /^'(\w+)' (?:was not declared|does not name a type|has not been declared|undeclared)/,
  /^(?:use of undeclared identifier|unknown type name|no template named|implicit declaration of function) '(\w+)'(?! in )/,
];

const QUALIFIED = [
  /(?:has no member named|no (?:member|type|template) named) '(\w+)'/,
  /^'(?:[\w:]*::)?(\w+)' (?:is not a member of|in .* does not name|has not been declared)/,
];

const plain = ({ message }: Diagnostic): string => message.replace(/[‘’]/g, "'");
const said = (error: Diagnostic): string => `${placeText(error)}: ${error.message}`;

function nameIn(error: Diagnostic, patterns: RegExp[]): string | undefined {
  return patterns.map((pattern) => pattern.exec(plain(error))?.[1]).find(Boolean);
}

function headersMention({ folder, test }: ReproductionRequest, name: string): boolean {
  return unignoredPaths(folder)
    .filter((path) => /\.h(?:h|pp|xx|\+\+)?$/i.test(path) && !isTestFile(test, path))
    .map((path) => decodeText(tryReadInside(folder, path) ?? new Uint8Array()))
    .some((text) => text.includes(name) && occurrences(text.replace(/\/\/.*|^\s*\/?\*.*/gm, ''), name) > 0);
}

function judgeUnknownName(error: Diagnostic, name: string, claim: ReproductionRequest): FailureClassification {
  if (/'std'/.test(plain(error)) || (nameIn(error, UNQUALIFIED) && headersMention(claim, name))) {
    return broken(`The test lacks an #include, a namespace or a later -std for ${name} (${said(error)}).`);
  }
  return issueNames(claim, name)
    ? { kind: 'missing-api', reason: `It uses ${name}, which does not exist yet (${said(error)}).` }
    : broken(
        `The test uses ${name}, which neither the project nor the issue has (${said(error)}). Use a name from one of them.`,
      );
}

/** One unknown name brings on more errors: on its own line, and wherever the variable that it declared is used. */
function typoAmong(errors: Diagnostic[], claim: ReproductionRequest): Diagnostic | undefined {
  const source = claim.test.files.map(({ content }) => content).join('\n');
  return errors.find((error) => {
    const name = nameIn(error, [...UNQUALIFIED, ...QUALIFIED]);
    if (name) return occurrences(source, name) === 1 && !issueNames(claim, name);
    const alone = errors.every((other) => SYNTAX.test(other.message) || placeText(other) !== placeText(error));
    return SYNTAX.test(error.message) && alone && !issueQuotes(claim, error.message);
  });
}

function judgeLinkError(error: Diagnostic, claim: ReproductionRequest): FailureClassification {
  const name = identifierOf(error.message.replace(/^(?:.*?[`'‘]|.*?symbol: )/, ''));
  return name !== 'main' && issueNames(claim, name) && issueSpeaksOf(claim, 'linking')
    ? { kind: 'compile-error', reason: `It does not link (${said(error)}).` }
    : broken(`The test does not link (${said(error)}). Give it one main, and the project's sources or library.`);
}

function judgeMissingHeader(error: Diagnostic, header: string, claim: ReproductionRequest): FailureClassification {
  const name = posix.basename(header);
  const elsewhere = unignoredPaths(claim.folder).find((path) => posix.basename(path) === name);
  if (elsewhere || claim.issue?.includes(name) === false) {
    return broken(
      `${header} was not found. ${elsewhere ? `Add the -I option that reaches ${elsewhere}.` : 'The project has no such file.'}`,
    );
  }
  return { kind: 'missing-api', reason: `It includes ${header}, which does not exist yet.` };
}

/** `errors` are a compiler's or a linker's, in their order. */
export function judgeBuildFailure(
  first: Diagnostic,
  errors: Diagnostic[],
  claim: ReproductionRequest,
): FailureClassification {
  if (first.kind === 'linker') return judgeLinkError(first, claim);
  const header = MISSING_HEADER.exec(plain(first))?.[1];
  if (header) return judgeMissingHeader(first, header, claim);

  const inTest = errors.filter(({ file }) => isTestFile(claim.test, file));
  const culprit = typoAmong(inTest, claim) ?? first;
  const name = inTest.includes(culprit) && nameIn(culprit, [...UNQUALIFIED, ...QUALIFIED]);
  if (name) return judgeUnknownName(culprit, name, claim);
  if (inTest.includes(culprit) && SYNTAX.test(culprit.message) && !issueQuotes(claim, culprit.message)) {
    return broken(`The test has a syntax error (${said(culprit)}).`);
  }
  const isOwnCheck = inTest.includes(first) && /^static.assert/.test(first.message);
  return isOwnCheck || issueSpeaksOf(claim, 'compiling', 'request')
    ? { kind: 'compile-error', reason: `It does not compile (${said(first)}).` }
    : broken(`The test does not compile (${said(first)}), while the issue is about code that runs.`);
}
