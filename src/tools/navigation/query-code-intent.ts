import { z } from 'zod';
import { UserError } from '../../support/errors.js';
import { checkIssueText } from '../../schemas/issue-text.js';
import { SYMBOL_KINDS } from '../../sema/model.js';
import { shortName } from '../../intent/corpus/shortlist.js';
import { type FeatureHit } from '../../intent/features/catalogue.js';
import { joinParts, type RankedSpan, symbolOf } from '../../intent/ranking/spans.js';
import { locate, type IntentResult } from '../index-access/intent.js';
import { nearestField, nothingNamed } from '../results/similar-names.js';
import { indexNotes, notesField, partialField, resultText } from '../results/notes.js';
import { shortened, showSymbol, spanOf, symbolSchema } from '../results/symbol.js';
import { defineTool } from '../tool.js';

const FEATURE_SYMBOLS = 5;
const FEATURE_FILES = 6;
const NAME_CHARACTERS = 120;

const reason = z.string().describe('Why it ranks among the results');

const feature = z.object({
  name: z.string(),
  summary: z
    .string()
    .optional()
    .describe("A language model's summary of the feature, if `cppmend index --model` has asked for one"),
  files: z.array(z.string()).describe("The feature's files. Those that match the query come first"),
  symbols: z
    .array(z.string())
    .describe(`The names of the feature's first ${FEATURE_SYMBOLS} symbols. Those that match the query come first`),
  symbolCount: z.int(),
});

const hit = symbolSchema.extend({
  kind: z.enum([...SYMBOL_KINDS, 'file']).describe('`file` is a span outside any declaration, such as the includes'),
  line: z
    .int()
    .describe(
      'The first line of the span to read, which ends at `endLine`. The span may be a part of a long function, or several declarations in a row',
    ),
  reason,
});

const output = z.object({
  features: z
    .array(feature)
    .describe('Up to three features, best first. A feature is a group of code that implements one thing'),
  files: z.array(z.object({ file: z.string(), reason })).describe('Up to 50 files, best first'),
  symbols: z.array(hit).describe('Up to 200 spans of code, best first'),
  nearest: nearestField,
  partial: partialField,
  notes: notesField,
});

type QueryCodeIntentResult = z.output<typeof output>;

function showFeature({ name, summary, files, passages }: FeatureHit): QueryCodeIntentResult['features'][number] {
  const names = [...new Set(passages.map(shortName))];
  return {
    name: shortened(name, NAME_CHARACTERS),
    ...(summary && { summary }),
    files: files.map(({ path }) => path),
    symbols: names.slice(0, FEATURE_SYMBOLS).map((symbol) => shortened(symbol, NAME_CHARACTERS)),
    symbolCount: names.length,
  };
}

function showSpan(
  { item, line, endLine, reason }: RankedSpan,
  { query, semantics, view }: IntentResult,
): QueryCodeIntentResult['symbols'][number] {
  const symbol = symbolOf(item, query, semantics);
  const file = item.file.path;
  const shown = symbol
    ? showSymbol(symbol, view)
    : { id: file, qualifiedName: file, kind: 'file' as const, file, hasBody: false };
  return { ...shown, line, endLine, reason: reason() };
}

function featureLines({
  name,
  summary,
  files,
  symbols,
  symbolCount,
}: QueryCodeIntentResult['features'][number]): string[] {
  const more = symbolCount > symbols.length ? ` and ${symbolCount - symbols.length} more` : '';
  return [
    `  ${name}${summary ? `: ${summary}` : ''}`,
    `    ${files.slice(0, FEATURE_FILES).join(' ')}${files.length > FEATURE_FILES ? ' …' : ''}`,
    `    ${symbols.join(', ')}${more}`,
  ];
}

function spanLine(span: QueryCodeIntentResult['symbols'][number]): string {
  const name = span.kind === 'file' ? '' : `  ${span.qualifiedName} [${span.id}]`;
  return `  ${span.file}:${spanOf(span)}${name}  (${span.reason})`;
}

const section = (heading: string, lines: string[]): string[] => (lines.length > 0 ? [heading, ...lines] : []);

export default defineTool({
  name: 'QueryCodeIntent',
  title: 'Find code by purpose',
  description: 'Rank the features, files and line spans that implement something or need a fix. Start here.',
  details:
    'If you have an issue, give all of it, with its title first and its code, traces and logs unchanged. The tool takes a question or a few words as asking where something is implemented. It takes a longer text as asking where a fix belongs. [Intent](../internals/intent.md) explains the ranking.',
  effect: 'reads',
  input: { query: z.string().describe('A phrase, or a whole issue with its logs') },
  output,
  pageSize: 12,
  run({ query }, context) {
    if (!query.trim()) throw new UserError('The query is empty.', 'Give a phrase, or the text of an issue.');
    return locate(context, checkIssueText(query.replaceAll('\0', ' ')), (located): QueryCodeIntentResult => {
      const { view, files, passages, features, notes, isPartial } = located;
      if (files.length === 0) {
        const { nearest, notes: others = [] } = nothingNamed(located, located.query.title.slice(0, NAME_CHARACTERS));
        return { features: [], files: [], symbols: [], nearest, notes: [...notes, ...others] };
      }
      const spans = joinParts(passages);
      return context.page((window) => ({
        features: window.take(features).map(showFeature),
        files: window.take(files).map(({ item, reason }) => ({ file: item.path, reason: reason() })),
        symbols: window.take(spans).map((span) => showSpan(span, located)),
        ...indexNotes(view, [], ...notes),
        ...(isPartial && { partial: true as const }),
      }));
    });
  },
  text({ features, files, symbols, nearest, notes }) {
    if (nearest) {
      const next = nearest.length > 0 ? ` Nearest names: ${nearest.join(', ')}` : '';
      return resultText([`No code matches.${next}`], notes);
    }
    const fileLines = files.map(({ file, reason }) => `  ${file}  (${reason})`);
    return resultText(
      [
        ...section('Spans to read, best first:', symbols.map(spanLine)),
        ...section('Files:', fileLines),
        ...section('Features:', features.flatMap(featureLines)),
      ],
      notes,
    );
  },
  hint: ({ nearest }) => nearest?.length === 0 && 'Try other words, or SearchText.',
});
