import { groupBy } from './clang-view.js';

/** Rounded down, so that 100 means no disagreement at all. */
function percentOf(checks) {
  if (checks.length === 0) return '';
  const tenths = Math.floor((1000 * checks.filter(({ agrees }) => agrees).length) / checks.length);
  return tenths === 1000 ? '100' : (tenths / 10).toFixed(1);
}

/** A Markdown table with a row for each package, one for all their checks together, and the number of those. */
export function tableOf(checks, columns) {
  const cells = (some, show) => columns.map((name) => show(some.filter(({ column }) => column === name)));
  const rows = [
    ['Package', ...columns],
    Array(columns.length + 1).fill('---'),
    ...[...groupBy(checks, ({ row }) => row)].map(([name, own]) => [`\`${name}\``, ...cells(own, percentOf)]),
    ['All', ...cells(checks, percentOf)],
    ['Number compared', ...cells(checks, ({ length }) => length.toLocaleString('en-US'))],
  ];
  return rows.map((row) => `| ${row.join(' | ')} |`).join('\n');
}
