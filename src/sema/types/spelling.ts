// A resolved type as a programmer would write it.
import { type Decl, isStandard } from '../entities/context.js';
import { qualifiedNameOf } from '../entities/owners.js';
import { chosenDefinitionOf } from './instances.js';
import { type Instance, partsOf, type Type } from './model.js';

/** What the model of the standard library gives as default template arguments. */
const DEFAULTS = /^(?:void|std::(?:allocator|less|default_delete|char_traits)<.*>)$/;
const SUFFIXES = {
  pointer: ' *',
  'member-pointer': ' ::*',
  lvalue: ' &',
  rvalue: ' &&',
  array: '[]',
  expansion: '...',
};

function spellClass({ template, args }: Instance): string {
  const name = qualifiedNameOf(template);
  const spelled = args.map(spellType);
  const given = isStandard(template) ? spelled.filter((arg, index) => index === 0 || !DEFAULTS.test(arg)) : spelled;
  if (name === 'std::position') return `iterator over ${given.join(', ')}`;
  if (name.startsWith('std::basic_') && given.join() === 'char') return name.replace('basic_', '');
  return given.length > 0 ? `${name}<${given.join(', ')}>` : name;
}

function spellPlain(type: Type): string {
  switch (type.kind) {
    case 'builtin':
    case 'parameter':
      return type.name;
    case 'class':
      return spellClass(type.instance);
    case 'enum':
      return qualifiedNameOf(type.decl);
    case 'template':
      return qualifiedNameOf(type.member.decl);
    case 'foreign':
      return type.args.length > 0 ? `${type.name}<${type.args.map(spellType).join(', ')}>` : type.name;
    case 'function':
      return `${spellType(type.returns)}(${type.parameters.map(spellType).join(', ')})`;
    case 'closure':
      return 'lambda';
    case 'value':
      return String(type.value);
    case 'pack':
      return type.items.map(spellType).join(', ');
    default:
      return 'of' in type ? spellType(type.of) + SUFFIXES[type.kind] : '?';
  }
}

/** A part that is not known is `?`. */
export function spellType(type: Type): string {
  const plain = spellPlain(type);
  return !type.const ? plain : type.kind === 'pointer' ? `${plain}const` : `const ${plain}`;
}

/** The classes and enums in it, the outermost first. */
export function declsInType(type: Type): Decl[] {
  if (type.kind === 'enum') return [type.decl];
  if (type.kind !== 'class') return partsOf(type).flatMap(declsInType);
  return [chosenDefinitionOf(type.instance).decl, ...type.instance.args.flatMap(declsInType)];
}
