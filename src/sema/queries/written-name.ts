// A name as a user writes it: `Shelf<Item>::fits(int) const`, `::ns::operator==`, `Suite.Name`.
import { operatorName } from '../../cpp/ast/names.js';

export interface WrittenName {
  /** Without template arguments. */
  parts: string[];
  /** It starts with `::`. */
  absolute: boolean;
  /** What stands between the parentheses. */
  parameters?: string;
  /** What follows the parentheses, such as `const`. */
  suffix: string;
}

/** Drops what stands in angle brackets. */
function withoutArguments(text: string): string {
  let [depth, plain] = [0, ''];
  for (const character of text) {
    if (character === '<') depth++;
    else if (character === '>' && depth > 0) depth--;
    else if (depth === 0) plain += character;
  }
  return plain;
}

const OPERATOR =
  /(?<!\w)operator\b\s*(\(\s*\)|\[\s*\]|""\s*\w+|<=>|<<=?|>>=?|->\*?|&&|\|\||\+\+|--|[-+*/%^&|!=<>]=?|[~,]|[^(]*)/;

function conversionName(target: string): string {
  const words =
    withoutArguments(target)
      .replace(/\w*\s*::\s*/g, '')
      .match(/\w+|[*&]+/g) ?? [];
  return `operator ${words.join(' ')}`;
}

/** Where the parameter list opens: at the first parenthesis outside template arguments. */
function parameterStart(text: string): number {
  let depth = 0;
  for (let index = 0; index < text.length; index++) {
    const character = text[index];
    if (character === '(' && depth <= 0) return index;
    depth += Number(character === '<') - Number(character === '>');
  }
  return text.length;
}

export function readWrittenName(query: string): WrittenName {
  const text = query.replaceAll('(anonymous namespace)::', '').trim();
  const operator = OPERATOR.exec(text.slice(0, parameterStart(text)).includes('operator') ? text : '');
  const token = operator?.[1]?.trim() ?? '';
  const end = operator ? operator.index + operator[0].length : 0;
  const open = end + parameterStart(text.slice(end));
  // A return type or a keyword such as `class` may stand before the name.
  const head = withoutArguments(text.slice(0, operator ? operator.index : open))
    .split('::')
    .map((part) => part.trim())
    .join('::');
  const scopes = (
    operator && !head.endsWith('::')
      ? ''
      : (head
          .replaceAll('~ ', '~')
          .split(/[\s*&]+/)
          .at(-1) ?? '')
  ).split('::');
  const isConversion = /^(?!new\b|delete\b|co_await\b)\w/.test(token);
  if (operator) scopes[scopes.length - 1] = isConversion ? conversionName(token) : operatorName(token);
  const close = text.lastIndexOf(')');
  return {
    parts: scopes.filter(Boolean),
    absolute: scopes.length > 1 && scopes[0] === '',
    ...(close > open && { parameters: text.slice(open + 1, close) }),
    suffix: close > open ? text.slice(close + 1) : '',
  };
}

/** The tokens of each parameter, without scopes or a default argument. */
export function parameterTokens(list: string): string[][] {
  const parameters: string[][] = [[]];
  let [depth, isDefault] = [0, false];
  for (const token of list.match(/\w+|::|\S/g) ?? []) {
    const current = parameters.at(-1) ?? [];
    depth += Number('<([{'.includes(token)) - Number('>)]}'.includes(token));
    if (token === ',' && depth <= 0) [isDefault] = [false, parameters.push([])];
    else if (token === '=' && depth <= 0) isDefault = true;
    else if (token === '::' && !isDefault)
      current.splice(/^(?!const$)\w/.test(current.at(-1) ?? '') ? -1 : current.length);
    else if (!isDefault) current.push(token);
  }
  return parameters.filter((tokens) => tokens.length > 0 && tokens.join() !== 'void');
}
