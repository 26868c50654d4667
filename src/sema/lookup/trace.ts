// The details that a walk over a declaration records about one name, besides its mentions.
import type * as written from '../../cpp/ast/nodes.js';
import type { FunctionFrame } from '../calls/frames.js';
import type { Value } from '../calls/values.js';
import type { DeducedArguments } from '../types/deduction.js';
import type { Instance, Member } from '../types/model.js';
import type { Entity } from './entities.js';
import type { Context } from './scopes.js';

export interface NameLookup {
  part: written.NamePart;
  entity: Entity;
  context: Context;
  /** The namespace or type that it was looked up in. Absent for an unqualified name. */
  outer: Entity | undefined;
}

/** A class template with its arguments, or another template with its own and those of its class. */
export type Instantiation =
  | { instance: Instance }
  | {
      member: Member;
      values: DeducedArguments;
      /** The arguments of the call, which give `auto` parameters their types. */
      args?: Value[];
    };

export interface LookupTrace {
  name: string;
  /** Each lookup of the name, also those that found nothing. */
  lookups: NameLookup[];
  /** The variables and fields that are modified. */
  written: Set<written.NamePart>;
  /** The function's body and the lambdas in it. */
  frames: FunctionFrame[];
  /** The templates of that name that are given arguments. */
  instantiations: Instantiation[];
}

export function newTrace(name: string): LookupTrace {
  return { name, lookups: [], written: new Set(), frames: [], instantiations: [] };
}

/** There is no trace while another declaration is evaluated only for its type. */
export function traceOf({ mentions, trace }: Context): LookupTrace | undefined {
  return mentions && trace;
}

export function noteWritten({ names = [] }: Pick<Value, 'names'>, context: Context): void {
  for (const name of names) traceOf(context)?.written.add(name);
}
