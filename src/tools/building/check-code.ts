import { z } from 'zod';
import { UserError } from '../../support/errors.js';
import { count } from '../../support/text.js';
import { useSandboxAlone } from '../../sandbox/use-sandbox.js';
import { diagnosticSchema, diagnosticText } from '../../toolchain/diagnostics/diagnostic.js';
import { fitDiagnostics, readOutput } from '../../toolchain/diagnostics/read.js';
import { isCpp, looksLikeHeader, mayBeHeader } from '../../workspace/file-kinds.js';
import { resolveInside } from '../../workspace/paths.js';
import { fileArgument, missingFile, pathInTree } from '../index-access/file-argument.js';
import { defineTool, type ToolContext } from '../tool.js';

const MOST_FILES = 200;
const OUTPUT_CHARACTERS = 2500;
const DIAGNOSTICS_CHARACTERS = 12_000;

const output = z.object({
  compiles: z
    .boolean()
    .describe('False if any of the files does not compile, or if the project could not be configured'),
  diagnostics: z.array(diagnosticSchema).describe('Every error, and the warnings in the files that were asked about'),
  moreDiagnostics: z.int().optional().describe('How many further diagnostics were left out'),
  checked: z.array(
    z.object({
      file: z.string(),
      through: z.string().optional().describe('For a header, the source file that was compiled to check it'),
      flagsOf: z
        .string()
        .optional()
        .describe('For a file that the build does not compile, the source file whose flags were used'),
    }),
  ),
  buildFolder: z.string().optional(),
  output: z.string().optional().describe('The output of a failure that points to no file and line'),
  notes: z.array(z.string()).optional(),
});

type CheckCodeResult = z.output<typeof output>;

async function checkCode(asked: string[] | undefined, context: ToolContext<CheckCodeResult>): Promise<CheckCodeResult> {
  const { configureBuild } = await import('../../toolchain/project-build.js');
  const { checkSyntax } = await import('../../toolchain/compiler/syntax-check.js');
  return useSandboxAlone(context, async (sandbox, copy) => {
    const named = asked?.map((file) =>
      resolveInside(copy.source, pathInTree(file, context.project.root, sandbox.layout.source)),
    );
    const build = await configureBuild({ ...context, copy, sandbox });
    const { buildEnv, configured, notes } = build;
    if (!configured) {
      const reading = readOutput((await build.build()).log, sandbox, OUTPUT_CHARACTERS);
      const diagnostics = fitDiagnostics(reading.diagnostics, DIAGNOSTICS_CHARACTERS);
      return { compiles: false, diagnostics, checked: [], output: reading.output, notes };
    }
    const absent = named?.find((file) => !buildEnv.stat(file)?.isFile());
    if (absent !== undefined) throw missingFile(absent, buildEnv.files);
    const { changed } = configured.context;
    const isCode = (file: string): boolean =>
      isCpp(file) || (mayBeHeader(file) && looksLikeHeader(buildEnv.read(file)));
    const files = [...new Set(named ?? changed.filter((file) => buildEnv.stat(file) && isCode(file)))];
    if (files.length > MOST_FILES)
      throw new UserError(
        `${files.length} files have changed, and the limit is ${MOST_FILES}.`,
        'Name some in `files`.',
      );
    const { checked, outputs } = await checkSyntax(configured, files, changed);

    // Each compiler prints paths relative to its own folder. The folder is announced in Make's words, which the parser
    // knows.
    const log = outputs.map(({ folder, text }) => `make: Entering directory '${folder}'\n${text}`).join('\n');
    const reading = readOutput(log, sandbox, OUTPUT_CHARACTERS);
    const found = reading.diagnostics.filter(({ severity, file }) => severity === 'error' || files.includes(file));
    const diagnostics = fitDiagnostics(found, DIAGNOSTICS_CHARACTERS);
    const failures = outputs.filter(({ failed }) => failed).map(({ text }) => text);
    const isUnplaced = failures.length > 0 && found.every(({ severity }) => severity !== 'error');
    return {
      compiles: failures.length === 0,
      diagnostics,
      moreDiagnostics: found.length - diagnostics.length || undefined,
      checked,
      buildFolder: configured.driver.folder,
      output: isUnplaced ? readOutput(failures.join('\n'), sandbox, OUTPUT_CHARACTERS).output : undefined,
      notes: notes.length > 0 ? notes : undefined,
    };
  });
}

function checkedText({ file, through, flagsOf }: CheckCodeResult['checked'][number]): string {
  if (flagsOf) return `${file} (no part of the build, so with the flags of ${flagsOf})`;
  return through ? `${file} (through ${through})` : file;
}

function headline({ compiles, checked, buildFolder }: CheckCodeResult): string {
  if (buildFolder === undefined) return 'Nothing was checked, because the project could not be configured.';
  if (checked.length === 0) return 'No C++ file has changed. Name some in `files`.';
  const files = checked.map(checkedText).join(', ');
  return `${compiles ? 'Compiles' : 'DOES NOT COMPILE'}: ${files}. The flags are those of the build in ${buildFolder}.`;
}

export default defineTool({
  name: 'CheckCode',
  title: 'Check code',
  description: "Quickly check that files compile with the project's flags.",
  details:
    "To check a header, it compiles a source file that includes it. Of the project's generated headers, it builds only those that the check needs. It uses the build folder of RunTests, with the `standard` and `options` that RunTests was last given. Long template errors are shortened as they are in RunInSandbox. [Testing](testing.md) has the rules.",
  effect: 'runs',
  long: true,
  input: {
    files: z
      .array(fileArgument)
      .max(MOST_FILES)
      .optional()
      .describe('Default: the changed ones')
      .meta({ details: 'The files to check. By default, it checks the files that have changed' }),
  },
  output,
  run: ({ files }, context) => checkCode(files, context),
  text(result) {
    const { diagnostics, moreDiagnostics, output: printed, notes = [] } = result;
    return [
      headline(result),
      ...diagnostics.map(diagnosticText),
      ...(moreDiagnostics
        ? [`There ${moreDiagnostics > 1 ? 'are' : 'is'} ${count(moreDiagnostics, 'more diagnostic')}.`]
        : []),
      ...(printed ? [printed.trim()] : []),
      ...notes.map((note) => `Note: ${note}`),
    ].join('\n');
  },
});
