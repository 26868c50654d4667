// A case is a real issue with a model-written reproduction, and model-written rivals of its real fix. Each rival inserts
// some lines into the file that the fix changes.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { createTwoFilesPatch } from 'diff';
import { git, makeFolder } from '../../test/support/folders.js';
import { checkOut } from '../support/checkout.js';

const readLines = (file) => readFileSync(file, 'utf8').trim().split('\n').map(JSON.parse);

/** The cases among the projects that the command line names, each with a checkout. The real fix is candidate 0. */
export function* casesOfCommandLine() {
  const { values, positionals } = parseArgs({ options: { clones: { type: 'string' } }, allowPositionals: true });
  if (!values.clones || positionals.length !== 1)
    throw new Error("Give --clones 'DIR/{owner}+{name}' and PROJECTS.jsonl");
  const projects = readLines(positionals[0]);
  for (const { id, reproduction, others } of readLines(new URL('cases.jsonl', import.meta.url))) {
    const project = projects.find((own) => own.id === id);
    if (!project) continue;
    const root = makeFolder();
    checkOut(values.clones, root, project);
    const [file] = project.files;
    const text = readFileSync(join(root, file), 'utf8');
    const rivals = others.map(({ line, insert }) =>
      createTwoFilesPatch(`a/${file}`, `b/${file}`, text, text.split('\n').toSpliced(line, 0, insert).join('\n')),
    );
    const fix = `${git(root, 'diff', project.base, project.fix, '--', ...project.files)}\n`;
    yield { id, issue: project.text, root, reproduction, candidates: [fix, ...rivals] };
  }
}
