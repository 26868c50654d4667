// Resolution tests are C++ with its right answers in trailing comments:
//   =a   the declaration on this line is `a`       :a   this class derives directly from `a`
//   >a   this line calls `a`, for certain          ^a   this method directly overrides `a`
//   >a?  likely;  >a??  a guess;  >a!  dispatched   @a   this line refers to `a`
// Calls, bases and overrides are exhaustive: what is not marked must not be found. So are the references to a marked `a`.
import assert from 'node:assert/strict';
import { semanticsOf } from '../../dist/sema/semantics.js';
import { sourceOf } from './source.js';

const DOUBTS = { certain: '', likely: '?', guess: '??' };
const CLASSES = ['class', 'struct', 'union'];

/** One file's text, or `{ path: text }`. */
export function withProgram(sources, use) {
  const files = typeof sources === 'string' ? { 'main.cpp': sources } : sources;
  const source = sourceOf(files);
  return use(semanticsOf(source), source, files);
}

function marksIn(files) {
  return Object.entries(files).flatMap(([file, text]) =>
    text.split('\n').flatMap((line, index) => {
      const words = /\/\/ ([=>:^@].*)/.exec(line)?.[1].split(/ +/) ?? [];
      return words.map((word) => ({ place: `${file}:${index + 1}`, sign: word[0], label: word.slice(1) }));
    }),
  );
}

export function check(sources) {
  return withProgram(sources, (semantics, view, files) => {
    const marks = marksIn(files);
    const labels = new Map(marks.filter(({ sign }) => sign === '=').map(({ place, label }) => [place, label]));
    const placeOf = ({ file, line }) => `${file}:${line}`;
    const labelOf = (symbol) => labels.get(placeOf(symbol)) ?? `(${symbol.qualifiedName} ${placeOf(symbol)})`;
    const referred = new Set(marks.filter(({ sign }) => sign === '@').map(({ label }) => label));
    const found = new Set();
    for (const symbol of view.files().flatMap((file) => semantics.symbolsIn(file))) {
      const [entity] = semantics.find(symbol.id);
      if (placeOf(entity) !== placeOf(symbol)) continue;
      for (const { symbol: callee, lines, certainty, virtual } of semantics.callees(symbol)) {
        for (const line of lines)
          found.add(`${symbol.file}:${line} >${labelOf(callee)}${DOUBTS[certainty]}${virtual ? '!' : ''}`);
        const callers = semantics.callers(callee).map((edge) => edge.symbol.id);
        assert.ok(callers.includes(symbol.id), `${labelOf(symbol)} is missing from the callers of ${labelOf(callee)}`);
      }
      for (const base of CLASSES.includes(symbol.kind) ? semantics.bases(symbol) : []) {
        found.add(`${placeOf(symbol)} :${base.symbol ? labelOf(base.symbol) : base.qualifiedName}`);
        if (base.symbol)
          assert.ok(
            semantics.derived(base.symbol).some(({ id }) => id === symbol.id),
            `${labelOf(symbol)} is not derived`,
          );
      }
      for (const base of semantics.overrides(symbol)) found.add(`${placeOf(symbol)} ^${labelOf(base)}`);
      const references = referred.has(labelOf(symbol)) ? semantics.references(symbol) : [];
      for (const reference of references) found.add(`${placeOf(reference)} @${labelOf(symbol)}`);
    }
    const expected = marks
      .filter(({ sign }) => sign !== '=')
      .map(({ place, sign, label }) => `${place} ${sign}${label}`);
    const faults = {
      missing: expected.filter((fact) => !found.has(fact)),
      extra: [...found].filter((fact) => !expected.includes(fact)),
    };
    assert.deepEqual(faults, { missing: [], extra: [] });
  });
}

/** Checks only the references to each `=a`, exhaustively: `@a` is a use, `@a??` a guess, and `@a=` a write. */
export function checkReferences(sources) {
  withProgram(sources, (semantics, view, files) => {
    const marks = marksIn(files);
    const found = marks
      .filter(({ sign }) => sign === '=')
      .flatMap(({ place, label }) => {
        const [file, line] = place.split(':');
        const declared = semantics.symbolsIn(file).filter((symbol) => symbol.line === Number(line));
        // A label that is the name of one of the line's symbols picks that one.
        const symbol =
          declared.find(({ qualifiedName }) => qualifiedName.split('::').at(-1) === label) ?? declared.at(-1);
        return semantics.references(symbol).map(({ file, line, certainty, access }) => {
          return `${file}:${line} @${label}${certainty === 'guess' ? '??' : ''}${access === 'write' ? '=' : ''}`;
        });
      });
    const expected = marks.filter(({ sign }) => sign === '@').map(({ place, label }) => `${place} @${label}`);
    const faults = {
      missing: expected.filter((fact) => !found.includes(fact)),
      extra: found.filter((fact) => !expected.includes(fact)),
    };
    assert.deepEqual(faults, { missing: [], extra: [] });
  });
}
