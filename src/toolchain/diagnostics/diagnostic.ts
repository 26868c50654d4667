import { z } from 'zod';

const place = {
  file: z.string().describe('Relative to the root; as printed, where no frame is in the project'),
  line: z.int().describe('0 where it cannot be told'),
};

const frameSchema = z.object({ ...place, function: z.string().optional() });

export const diagnosticSchema = z.object({
  ...place,
  message: z.string(),
  kind: z.enum(['compiler', 'linker', 'sanitizer', 'assertion', 'crash', 'build']),
  severity: z.enum(['error', 'warning']),
  trace: z
    .array(frameSchema)
    .optional()
    .describe("The project's own frames of its stack or instantiation trace, innermost first"),
  notes: z
    .array(z.object({ ...place, message: z.string() }))
    .optional()
    .describe('Related places in the project, such as a rejected overload or where memory was freed'),
});

export type StackFrame = z.output<typeof frameSchema>;
export type Diagnostic = z.output<typeof diagnosticSchema>;

export function placeText({ file, line }: StackFrame): string {
  return line > 0 ? `${file}:${line}` : file;
}

export function diagnosticText({ file, line, severity, message, trace = [], notes = [] }: Diagnostic): string {
  return [
    `${placeText({ file, line })}: ${severity}: ${message}`,
    ...trace.map((frame) => `  at ${placeText(frame)}${frame.function ? ` in ${frame.function}` : ''}`),
    ...notes.map((note) => `  note ${placeText(note)}: ${note.message}`),
  ].join('\n');
}
