// A zod shape as a Markdown table.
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

/** A row for each field, and for the fields inside it that a Symbol doesn't explain. */
function rows({ properties = {}, required = [] }, prefix = '', known = []) {
  return Object.entries(properties)
    .filter(([name]) => !known.includes(name))
    .flatMap(([name, field]) => {
      const optional = required.includes(name) ? '' : '?';
      const byDefault =
        'default' in field && typeof field.default !== 'object'
          ? `Default \`${JSON.stringify(field.default)}\``
          : undefined;
      const meaning = [field.description?.replace(/\.$/, ''), byDefault].filter(Boolean).join('. ');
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

export function table(heading, shape, io) {
  return [`| ${heading} | Type | Meaning |`, '|---|---|---|', ...rows(z.toJSONSchema(z.object(shape), { io }))].join(
    '\n',
  );
}
