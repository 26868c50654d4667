import type { Branch } from '../tokens.js';
import { conjoin, evaluateCondition, negate } from './conditions.js';
import type { DirectiveStep } from './directives.js';
import { type Macro, type MacroLookup, mayAssume } from './macro.js';

/** Null stands for `#undef`. */
type Definitions = Map<string, Macro | null>;

interface OpenGroup {
  group: NonNullable<Branch['group']>;
  /** The condition that no branch so far is taken, joined with the conditions around the group. */
  otherwise: string;
  isDecided: boolean;
  /** The earlier definitions of the names that the current branch changed. Branches do not see each other's macros. */
  earlier: Map<string, Macro | null | undefined>;
  /** The definitions of the chosen branch, and those of the other branches. Both are applied at the `#endif`. */
  taken: Definitions;
  untaken: Map<string, Macro>;
}

/** Such a macro is not assumed, because in the default build its name may be a real function. */
function expandsToValue({ parameters, body }: Macro): boolean {
  return parameters !== undefined && /^(?:[(*]|[a-z]\w*_cast|[a-z][\w:]*\(.*\)$)/.test(body);
}

/** The macros and the `#if` branch at one point of a file, as its directives are followed through every branch. */
export class MacroState {
  branch: Branch = { condition: '', chosen: true, active: true, disabled: false };
  readonly defined: Definitions = new Map();
  /** Macros of branches that were not taken. They are used where the name has no other definition. */
  readonly assumed = new Map<string, Macro>();
  private readonly open: OpenGroup[] = [];

  constructor(private readonly outside: MacroLookup) {}

  readonly lookup: MacroLookup = (name) => {
    const own = this.defined.get(name);
    if (own !== undefined) return own ?? this.assumed.get(name);
    const included = this.outside(name);
    return included && !included.assumed ? included : (this.assumed.get(name) ?? included);
  };

  /** Returns false for an `#else` or `#endif` with no `#if`. */
  follow(step: DirectiveStep): boolean {
    if (step.kind === 'include') return true;
    if (step.kind === 'define' || step.kind === 'undef') {
      this.define(step.name, step.kind === 'define' ? step.macro : null);
      return true;
    }
    if (step.kind === 'if') {
      const [group, otherwise] = [{ parent: this.branch, branches: [] }, this.branch.condition];
      this.open.push({ group, otherwise, isDecided: false, earlier: new Map(), taken: new Map(), untaken: new Map() });
    }
    const innermost = this.open.at(-1);
    if (!innermost) return false;
    if (step.kind !== 'if') this.leave(innermost);
    if (step.kind === 'endif') this.close(innermost);
    else this.enter(innermost, step.condition);
    return true;
  }

  private enter(open: OpenGroup, condition: string): void {
    const { group } = open;
    const chosen = !open.isDecided && (!condition || evaluateCondition(condition, this.lookup));
    open.isDecided ||= chosen;
    this.branch = {
      group,
      condition: conjoin(open.otherwise, condition),
      chosen,
      active: chosen && group.parent.active,
      disabled: group.parent.disabled || condition === '0',
    };
    group.branches.push(this.branch);
    if (condition) open.otherwise = conjoin(open.otherwise, negate(condition));
  }

  private leave({ group, earlier, taken, untaken }: OpenGroup): void {
    for (const [name, before] of earlier) {
      const macro = this.defined.get(name) ?? null;
      if (this.branch.chosen) taken.set(name, macro);
      else if (macro && !this.branch.disabled && !untaken.has(name)) untaken.set(name, macro);
      if (before === undefined) this.defined.delete(name);
      else this.defined.set(name, before);
    }
    earlier.clear();
    this.branch = group.parent;
  }

  private close({ taken, untaken }: OpenGroup): void {
    this.open.pop();
    for (const [name, macro] of taken) this.define(name, macro);
    for (const [name, macro] of untaken) {
      const isNeeded = !taken.get(name) && !this.assumed.has(name);
      if (isNeeded && !expandsToValue(macro) && mayAssume(name, macro))
        this.assumed.set(name, { ...macro, assumed: true });
    }
  }

  private define(name: string, macro: Macro | null): void {
    const earlier = this.open.at(-1)?.earlier;
    if (earlier && !earlier.has(name)) earlier.set(name, this.defined.get(name));
    this.defined.set(name, macro);
    if (!macro && this.branch.active) this.assumed.delete(name);
  }
}
