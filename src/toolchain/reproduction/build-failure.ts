// Classifies a Test that does not build: it may have a typo, show the bug itself, or use an API that the issue asks
// for.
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
  issueMentions,
  type FailureClassification,
  occurrences,
} from './request.js';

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
const errorText = (error: Diagnostic): string => `${placeText(error)}: ${error.message}`;

function nameIn(error: Diagnostic, patterns: RegExp[]): string | undefined {
  return patterns.map((pattern) => pattern.exec(plain(error))?.[1]).find(Boolean);
}

function headersMention({ folder, test }: ReproductionRequest, name: string): boolean {
  return unignoredPaths(folder)
    .filter((path) => /\.h(?:h|pp|xx|\+\+)?$/i.test(path) && !isTestFile(test, path))
    .map((path) => decodeText(tryReadInside(folder, path) ?? new Uint8Array()))
    .some((text) => text.includes(name) && occurrences(text.replace(/\/\/.*|^\s*\/?\*.*/gm, ''), name) > 0);
}

function judgeUnknownName(error: Diagnostic, name: string, request: ReproductionRequest): FailureClassification {
  if (/'std'/.test(plain(error)) || (nameIn(error, UNQUALIFIED) && headersMention(request, name))) {
    return broken(`The test lacks an #include, a namespace or a later -std for ${name} (${errorText(error)}).`);
  }
  return issueNames(request, name)
    ? { kind: 'missing-api', reason: `It uses ${name}, which does not exist yet (${errorText(error)}).` }
    : broken(
        `The test uses ${name}, which neither the project nor the issue has (${errorText(error)}). Use a name from one of them.`,
      );
}

/**
 * Finds an error that looks like a typo. One unknown name causes further errors, on its own line and wherever the
 * variable that it declared is used, and those don't count.
 */
function typoAmong(errors: Diagnostic[], request: ReproductionRequest): Diagnostic | undefined {
  const source = request.test.files.map(({ content }) => content).join('\n');
  return errors.find((error) => {
    const name = nameIn(error, [...UNQUALIFIED, ...QUALIFIED]);
    if (name) return occurrences(source, name) === 1 && !issueNames(request, name);
    const alone = errors.every((other) => SYNTAX.test(other.message) || placeText(other) !== placeText(error));
    return SYNTAX.test(error.message) && alone && !issueQuotes(request, error.message);
  });
}

function judgeLinkError(error: Diagnostic, request: ReproductionRequest): FailureClassification {
  const name = identifierOf(error.message.replace(/^(?:.*?[`'‘]|.*?symbol: )/, ''));
  return name !== 'main' && issueNames(request, name) && issueMentions(request, 'linking')
    ? { kind: 'compile-error', reason: `It does not link (${errorText(error)}).` }
    : broken(`The test does not link (${errorText(error)}). Give it one main, and the project's sources or library.`);
}

function judgeMissingHeader(error: Diagnostic, header: string, request: ReproductionRequest): FailureClassification {
  const name = posix.basename(header);
  const elsewhere = unignoredPaths(request.folder).find((path) => posix.basename(path) === name);
  if (elsewhere || request.issue?.includes(name) === false) {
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
  request: ReproductionRequest,
): FailureClassification {
  if (first.kind === 'linker') return judgeLinkError(first, request);
  const header = MISSING_HEADER.exec(plain(first))?.[1];
  if (header) return judgeMissingHeader(first, header, request);

  const inTest = errors.filter(({ file }) => isTestFile(request.test, file));
  const culprit = typoAmong(inTest, request) ?? first;
  const name = inTest.includes(culprit) && nameIn(culprit, [...UNQUALIFIED, ...QUALIFIED]);
  if (name) return judgeUnknownName(culprit, name, request);
  if (inTest.includes(culprit) && SYNTAX.test(culprit.message) && !issueQuotes(request, culprit.message)) {
    return broken(`The test has a syntax error (${errorText(culprit)}).`);
  }
  const isOwnCheck = inTest.includes(first) && /^static.assert/.test(first.message);
  return isOwnCheck || issueMentions(request, 'compiling', 'request')
    ? { kind: 'compile-error', reason: `It does not compile (${errorText(first)}).` }
    : broken(`The test does not compile (${errorText(first)}), while the issue is about code that runs.`);
}
