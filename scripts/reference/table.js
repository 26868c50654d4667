// Renders a zod shape as a Markdown table.
import { z } from 'zod';
import { symbolSchema } from '../../dist/tools/results/symbol.js';

const SYMBOL_FIELDS = Object.keys(symbolSchema.shape);

const isSymbol = ({ properties = {} }) => SYMBOL_FIELDS.every((name) => name in properties);

function typeName(schema) {
  if (schema.anyOf) return schema.anyOf.map(typeName).join(' or ');
  if (schema.enum) return schema.enum.map((value) => `\`${value}\``).join(', ');
  if (schema.type === 'array') return `list of ${typeName(schema.items)}`;
  return isSymbol(schema) ? '[Symbol](#symbol)' : [schema.type].flat().join(' or ');
}

/** Makes a row for each field and each nested field. The fields of a Symbol are left to its own table. */
function rows({ properties = {}, required = [] }, prefix = '', known = [], meaningOf = undefined) {
  return Object.entries(properties)
    .filter(([name]) => !known.includes(name))
    .flatMap(([name, field]) => {
      const optional = required.includes(name) ? '' : '?';
      const byDefault =
        'default' in field && typeof field.default !== 'object'
          ? `Default \`${JSON.stringify(field.default)}\``
          : undefined;
      const description = field.details ?? meaningOf?.(name) ?? field.description;
      const meaning = [description?.replace(/\.$/, ''), byDefault].filter(Boolean).join('. ');
      const entry = field.propertyNames && field.additionalProperties;
      const inner = field.items ?? entry ?? field.anyOf?.[0] ?? field;
      return [
        `| \`${prefix}${name}${optional}\` | ${typeName(field)} | ${meaning.replaceAll('|', '\\|')} |`,
        ...rows(
          inner,
          `${prefix}${name}${field.items ? '[]' : ''}${entry ? '.*' : ''}.`,
          isSymbol(inner) ? SYMBOL_FIELDS : [],
        ),
      ];
    });
}

/** `meaningOf` may give a fuller description of a top-level field than its schema has. */
export function table(heading, shape, io, meaningOf) {
  return [
    `| ${heading} | Type | Meaning |`,
    '|---|---|---|',
    ...rows(z.toJSONSchema(z.object(shape), { io }), '', [], meaningOf),
  ].join('\n');
}
