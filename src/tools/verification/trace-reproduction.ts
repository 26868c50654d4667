import { z } from 'zod';
import { checkIssueText } from '../../schemas/issue-text.js';
import { reproductionCheck, type Test, testSchema } from '../../schemas/selection.js';
import { LONGEST_SECONDS } from '../../sandbox/caps/limits.js';
import { diagnosticSchema, diagnosticText } from '../../toolchain/diagnostics/diagnostic.js';
import { withRelativePaths } from '../index-access/file-argument.js';
import { type IndexedTree, withIndex } from '../index-access/indexed.js';
import { locate } from '../index-access/intent.js';
import { indexNotes, resultText } from '../results/notes.js';
import { showSymbol, symbolLine, symbolSchema } from '../results/symbol.js';
import { defineTool } from '../tool.js';
import type { Place } from '../../sema/model.js';
import { gatherEvidence, hintsOf } from './fault-evidence.js';
import { earlierRecord, newRecord } from './trace-record.js';
import { describeEvidence, mostSuspectFirst } from './fault-ranking.js';

const output = reproductionCheck.extend({
  exitCode: z.int().nullable(),
  log: z.string().describe('The id of the full output. Pass it to RunInSandbox as `log` to read it'),
  diagnostics: z.array(diagnosticSchema),
  compiler: z.string().optional().describe('The first line that the compiler prints for `--version`'),
  options: z.array(z.string()).describe("The standard, macros and flags that the test or the project's build uses"),
  comparedWith: z.array(z.string()).describe("The passing runs whose coverage was compared with the reproduction's"),
  functions: z
    .array(symbolSchema.extend({ evidence: z.string() }))
    .describe(
      'The functions that may hold the fault, likeliest first. A class or a macro is listed too if a stack frame or the issue points to it',
    ),
  notes: z.array(z.string()).optional(),
});

export default defineTool({
  name: 'TraceReproduction',
  title: 'Trace a reproduction',
  description:
    "Run a test twice, and check that it fails for the issue's reason. `rank` lists the functions that most likely hold the fault.",
  details:
    "It runs the test in separate copies of the root or of the workspace, so it changes neither. A file with `append: true` is added to the end of the project's file at that path. Ranking (`rank`) builds the project again with coverage, which can take minutes. [Tracing](tracing.md) has the rules and the measurements.",
  effect: 'runs',
  long: true,
  pageSize: 12,
  input: {
    reproduction: testSchema
      .describe('Its command builds and runs it, and exits 0 once fixed')
      .meta({ details: 'The test. Its `command` builds and runs it, and exits 0 once the issue is fixed' }),
    issue: z
      .string()
      .optional()
      .meta({ details: "The issue's text, which helps to check the reason for the failure and to rank the functions" }),
    passing: z.array(testSchema).max(8).optional().describe("Similar tests that pass; default: the project's tests"),
    rank: z
      .boolean()
      .default(true)
      .describe('false skips ranking')
      .meta({ details: 'Set it to false to check the test without ranking the functions' }),
    timeoutSeconds: z.number().positive().max(LONGEST_SECONDS).optional(),
  },
  output,
  async run(given, context) {
    const plain = (test: Test): Test => withRelativePaths(test, context.project.root);
    const request = { ...given, reproduction: plain(given.reproduction), passing: given.passing?.map(plain) };
    const { summary, trace } = context.continuing ? earlierRecord(request, context) : await newRecord(request, context);
    const { reproduction, issue, rank } = request;
    const known = { ...summary, comparedWith: trace.passing.map(({ name }) => name) };
    if (!rank || !summary.reproduces) return { ...known, functions: [] };
    const error = summary.diagnostics.find(({ severity }) => severity === 'error');
    const answer = (code: IndexedTree, intent: Place[], ...notes: string[]): z.output<typeof output> => {
      const runs = trace.passing.length;
      const suspects = mostSuspectFirst(gatherEvidence(code, { reproduction, trace, error, intent }), runs);
      return context.page((window) => ({
        ...known,
        functions: window.take(suspects).map((evidence) => ({
          ...showSymbol(evidence.symbol, code.view),
          evidence: describeEvidence(evidence, runs),
        })),
        ...indexNotes(code.view, [], ...trace.notes, ...notes),
      }));
    };
    return issue === undefined
      ? withIndex(context, (code) => answer(code, []))
      : locate(context, checkIssueText(issue), (located) => answer(located, hintsOf(located), ...located.notes));
  },
  text({
    reproduces,
    kind,
    reason,
    output: printed,
    log,
    diagnostics,
    compiler,
    options,
    comparedWith,
    functions,
    notes,
  }) {
    const compared = comparedWith.length > 0 ? `, against ${comparedWith.join(', ')}` : '';
    return resultText(
      [
        `${kind === 'passes' ? 'The test passes' : `${reproduces ? 'Reproduces' : 'Does not reproduce'} (${kind})`}. ${reason}`,
        compiler && `Compiler: ${[compiler, ...options].join(' ')}`,
        ...diagnostics.map(diagnosticText).filter((text) => !printed.includes(text)),
        printed !== '' && `Output (log ${log}):\n${printed.trimEnd()}`,
        functions.length > 0 && `Most suspect first${compared}:`,
        ...functions.map((symbol) => `${symbolLine(symbol)}\n  ${symbol.evidence}`),
      ],
      notes,
    );
  },
});
