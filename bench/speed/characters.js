// How much a model must read for two everyday questions, beside ripgrep's lines and the functions that they are in.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sum } from '../../dist/support/collections.js';
import { inTurn, ripgrep } from '../support/measure.js';
import { allPages, withServer } from '../support/product.js';
import { bareName, llvmSubjects } from '../support/questions.js';
import { row } from '../support/rows.js';

/** Each function is read once, however many hits it has. */
async function ripgrepCharacters(call, root, name) {
  const { matches } = (await call('SearchText', { pattern: `\\b${name}\\b`, regex: true, limit: 10_000 }))
    .structuredContent;
  const functions = new Map(
    matches.flatMap(({ enclosing }) => (enclosing?.signature && enclosing.hasBody ? [[enclosing.id, enclosing]] : [])),
  );
  const sourceOf = ({ file, line, endLine }) =>
    readFileSync(join(root, file), 'utf8')
      .split('\n')
      .slice(line - 1, endLine)
      .join('\n');
  return (await ripgrep(root, name)).length + sum([...functions.values()].map((symbol) => sourceOf(symbol).length));
}

export default async function measure() {
  const { root, index, classes, methods } = await llvmSubjects();
  return withServer(root, index.env, async (call) => {
    async function compare(figure, symbols, tool, inputOf) {
      const pages = (await inTurn(symbols, (symbol) => allPages(call, tool, inputOf(symbol)))).flat();
      const beside = sum(await inTurn(symbols, (symbol) => ripgrepCharacters(call, root, bareName(symbol))));
      const half = (name, lengthOf) =>
        row(`${figure}, ${name}`, {
          ours: sum(pages.map(lengthOf)) / symbols.length,
          beside: beside / symbols.length,
          besideName: 'ripgrep and reading',
          unit: 'characters',
          atMost: 1 / 5,
        });
      return [
        half('text', ({ content }) => content[0].text.length),
        half('structured', ({ structuredContent }) => JSON.stringify(structuredContent).length),
      ];
    }
    return [
      ...(await compare('Show this class', classes, 'FindClass', ({ qualifiedName }) => ({
        className: qualifiedName,
      }))),
      ...(await compare('Who calls this method', methods, 'GetFunctionCalls', ({ qualifiedName }) => ({
        functionName: qualifiedName,
        direction: 'callers',
      }))),
    ];
  });
}
