import type { Case } from './framework.js';
import { type Element, findAll, placeOf } from './xml.js';

const FAILURE_TAGS = ['Expression', 'Failure', 'Exception', 'FatalErrorCondition', 'Message'];

const isFailure = ({ tag, attributes: { success, type = '' } }: Element): boolean =>
  tag === 'Expression' ? success === 'false' : tag !== 'Message' || type.includes('ERROR');

function describe(fault: Element): string {
  const part = (...tags: string[]): string => findAll(fault, ...tags)[0]?.text ?? '';
  if (fault.tag !== 'Expression') return fault.text || part('Text');
  const [original, expanded] = [part('Original'), part('Expanded')];
  const thrown = part('Exception', 'FatalErrorCondition');
  // Catch2 prints this placeholder when an exception or a signal occurs between two assertions.
  if (original.includes('{Unknown expression')) return thrown;
  const check = fault.attributes.type ? `${fault.attributes.type}(${original})` : original;
  return [check, thrown || (expanded && expanded !== original && `with ${expanded}`)].filter(Boolean).join(' ');
}

/** The first failure in a case of Catch2's XML, or of doctest's, which derives from it. */
export function firstFailure(testCase: Element): Partial<Case> {
  const fault = findAll(testCase, ...FAILURE_TAGS).find(isFailure);
  return { ...placeOf(fault && placeOf(fault).file ? fault : testCase), message: fault && describe(fault) };
}
