// [temp.inst] A dependent name is resolved with the arguments that the code really gives its template. The search goes
// backwards: it reads the places that name the template and, if such a place is itself in a template, the places that
// name that one. The work is bounded, and names beyond the bound stay unresolved.
import { getOrAdd } from '../../support/collections.js';
import { holdsAuto } from '../calls/values.js';
import { type ClassDecl, type Decl, isClass, isFunction } from '../entities/context.js';
import type { FactSource } from '../model.js';
import { occurrencesInFiles } from './file-occurrences.js';
import { memoize } from '../entities/memoize.js';
import { classOf } from '../entities/owners.js';
import { entityOf } from '../entities/redeclarations.js';
import { memberOf } from '../lookup/members.js';
import { bind, ownHead, placeholdersOf, scopeAround } from '../lookup/scopes.js';
import type { Instantiation } from '../lookup/trace.js';
import { chosenDefinitionOf, genericInstance, instantiate } from '../types/instances.js';
import {
  classType,
  type Instance,
  isDependent,
  isOpaque,
  keysOf,
  partsOf,
  type Type,
  UNKNOWN,
} from '../types/model.js';
import type { Binding } from './bindings.js';
import { mayMean } from './candidates.js';
import { isSameSymbol } from './identity.js';
import { type InstantiatedReading, type Occurrence, readSite, type NameSite, type SiteReading } from './sites.js';

/** How many declarations one query may resolve, as written or for an instantiation, and in how many files. */
const MAX_READINGS = 3000;
const MAX_FILES = 200;

/** An instantiation that some place makes. */
interface InstantiationUse {
  instantiation: Instantiation;
  key: string;
  /** `isConcrete`: all of its arguments are known. `isInformative`: at least a part of one is. */
  isConcrete: boolean;
  isInformative: boolean;
}

/** A template whose instantiations are wanted. */
interface Template {
  decl: Decl;
  instantiations: Map<string, InstantiationUse>;
  /** The sites to resolve in each of its instantiations. */
  dependents: DependentSite[];
  /** It may have instantiations that were not found. */
  isOpen: boolean;
  /** For each site in another template that names it: one entry for each template around that site. */
  sources: DependentSite[][];
}

/** A place inside a template, with what it turned out to be in each instantiation. */
interface DependentSite {
  site: NameSite;
  within: Template;
  /** The template that the place names, whose instantiations it adds to. */
  named: Template | undefined;
  readings: SiteReading[];
  /** Some instantiation did not resolve it, or was not read. */
  isIncomplete: boolean;
}

function isTemplate(decl: Decl): boolean {
  return (
    !!ownHead(decl)?.length || (isFunction(decl) && decl.declaration.parameters.some(({ type }) => holdsAuto(type)))
  );
}

/** Friends and enumerators are instantiated with the class that they are written in. */
function classAround(decl: Decl): ClassDecl | undefined {
  const parent = decl.parent?.declaration.kind === 'enum' ? decl.parent.parent : decl.parent;
  return classOf(decl) ?? (parent && isClass(parent) ? parent : undefined);
}

/** The declaration itself if it is a template, and the nearest class template that it is a member of. */
export const templatesAround = memoize((decl: Decl): Decl[] => {
  let outer = classAround(decl);
  while (outer && !isTemplate(outer)) outer = classAround(outer);
  return [...(isTemplate(decl) ? [decl] : []), ...(outer ? [outer] : [])].map(entityOf);
});

function argumentsOf(instantiation: Instantiation): Type[] {
  if ('instance' in instantiation) return [classType(instantiation.instance)];
  const { member, values, args = [] } = instantiation;
  const parameters = isFunction(member.decl) ? member.decl.declaration.parameters : [];
  return [
    ...(member.owner ? [classType(member.owner)] : []),
    ...Array.from(values, (value) => value ?? UNKNOWN),
    ...args.flatMap(({ type }, index) => (holdsAuto(parameters[index]?.type) ? type : [])),
  ];
}

/** Whether any part of it is known. */
function isInformative(type: Type): boolean {
  if (type.kind === 'class')
    return !type.instance.inside && (!type.instance.dependent || type.instance.args.some(isInformative));
  return !isOpaque(type) && (partsOf(type).length === 0 || partsOf(type).some(isInformative));
}

function isOf({ decl }: Template, instantiation: Instantiation): boolean {
  if ('instance' in instantiation)
    return isClass(decl) && instantiation.instance.template === genericInstance(decl).template;
  return entityOf(instantiation.member.decl) === decl;
}

function madeBy({ instantiations }: SiteReading, template: Template): InstantiationUse[] {
  return instantiations
    .filter((instantiation) => isOf(template, instantiation))
    .map((instantiation) => {
      const args = argumentsOf(instantiation);
      return {
        instantiation,
        key: keysOf(args),
        isConcrete: !args.some(isDependent),
        isInformative: args.some(isInformative),
      };
    });
}

function readingFor(decl: Decl, template: Decl, instantiation: Instantiation): InstantiatedReading | undefined {
  const head = ownHead(decl) ?? [];
  if (!('instance' in instantiation)) {
    const { member, values, args } = instantiation;
    return { scope: bind(head, values, scopeAround({ decl, owner: member.owner })), args };
  }
  const { instance } = instantiation;
  const chosen = chosenDefinitionOf(instance);
  if (chosen.decl !== template) return undefined;
  if (decl === template) return { scope: chosen.scope, instance };
  const instanceOf = (owner: ClassDecl | undefined): Instance =>
    !owner || owner === template ? instance : instantiate(memberOf(owner, instanceOf(classAround(owner))), []);
  const scope = bind(head, placeholdersOf(decl), scopeAround({ decl, owner: instanceOf(classAround(decl)) }));
  return { scope, ...(isClass(decl) && head.length === 0 && { instance: instanceOf(decl) }) };
}

/** Whether an instantiation might make it mean the declaration, or no longer mean it. */
export function isUndecided(binding: Binding, occurrence: Occurrence, decl: Decl): boolean {
  // Where lookup has chosen it already, the functions that the arguments may add are not worth a search.
  const isChosen = (other: Binding): boolean => other.kind === 'use' && isSameSymbol(decl, other.target);
  if (binding.kind === 'unresolved' && binding.among === 'associated' && occurrence.bindings.some(isChosen))
    return false;
  if (binding.kind === 'unresolved') return mayMean(binding, occurrence, decl);
  if (binding.kind !== 'use' || binding.rivals.length === 0) return false;
  return mayMean({ kind: 'unresolved', among: [binding.target, ...binding.rivals] }, occurrence, decl);
}

export interface InstantiatedReadings {
  readings: SiteReading[];
  /**
   * All relevant instantiations were found. False if there are none, since outside code may instantiate the template.
   */
  isComplete: boolean;
}

/** One place that names a template. */
interface InstantiationSite {
  site: NameSite;
  made: InstantiationUse[];
  /** As it is written, it may or may not mean the template. */
  isUndecided: boolean;
}

/** Leaves out the files whose instantiations are of no interest, and puts the likeliest of the others first. */
export type FileSelection = (files: readonly string[]) => readonly string[];

/** Each step either completes or changes nothing, so the search can resume after `NOT_READY`. */
export class InstantiationSearch {
  private readonly templates = new Map<Decl, Template>();
  private readonly unsearched: Template[] = [];
  private readonly unread: [DependentSite, InstantiationUse][] = [];
  private readonly files = new Set<string>();
  private readonly followed: Map<NameSite, DependentSite[]>;
  private readonly done = { read: 0, searched: 0, readings: 0 };

  constructor(
    private readonly source: FactSource,
    sites: Iterable<NameSite>,
    private readonly select: FileSelection = (files) => files,
  ) {
    this.followed = new Map([...sites].map((site) => [site, this.follow(site)]));
  }

  /** For each site, its readings in the instantiations of each template around it. */
  resume(): Map<NameSite, InstantiatedReadings[]> {
    const { done } = this;
    while (done.readings < MAX_READINGS && this.source.mayContinue(1)) {
      const [waiting, template] = [this.unread[done.read], this.unsearched[done.searched]];
      if (waiting) {
        this.read(...waiting);
        done.read++;
      } else if (!template) break;
      else if (this.search(template)) done.searched++;
    }
    for (const [dependent] of this.unread.slice(done.read)) dependent.isIncomplete = true;
    for (let isChanged = true; isChanged;) {
      const opened = [...this.templates.values()].filter(
        ({ isOpen, sources }) => !isOpen && !sources.every(isComplete),
      );
      for (const template of opened) template.isOpen = true;
      isChanged = opened.length > 0;
    }
    const instantiated = (dependent: DependentSite): InstantiatedReadings => ({
      readings: dependent.readings,
      isComplete: isComplete([dependent]) && dependent.readings.length > 0,
    });
    return new Map([...this.followed].map(([site, dependents]) => [site, dependents.map(instantiated)]));
  }

  /** Reads the site for each instantiation of the templates around it, as these turn up. */
  private follow(site: NameSite, named?: Template): DependentSite[] {
    return templatesAround(site.decl).map((decl) => {
      const within = getOrAdd(this.templates, decl, () => {
        const template = { decl, instantiations: new Map(), dependents: [], isOpen: true, sources: [] };
        this.unsearched.push(template);
        return template;
      });
      const dependent: DependentSite = { site, within, named, readings: [], isIncomplete: false };
      within.dependents.push(dependent);
      for (const made of within.instantiations.values()) this.unread.push([dependent, made]);
      return dependent;
    });
  }

  /** Queues new instantiations of the template. Returns whether all their arguments are known. */
  private add(template: Template, all: readonly InstantiationUse[]): boolean {
    for (const made of all) {
      if (!made.isInformative || template.instantiations.has(made.key)) continue;
      template.instantiations.set(made.key, made);
      for (const dependent of template.dependents) this.unread.push([dependent, made]);
    }
    return all.every(({ isConcrete }) => isConcrete);
  }

  private read(dependent: DependentSite, { key, instantiation }: InstantiationUse): void {
    const { site, within, named } = dependent;
    const result = getOrAdd(site.readings, `${isClass(within.decl)} ${key}`, () => {
      const reading = readingFor(site.decl, within.decl, instantiation);
      if (!reading) return null;
      const { table, instantiations } = readSite(site, reading);
      site.decl.sourceFile.sema.weight++;
      return { table, instantiations };
    });
    if (!result) return;
    const made = named ? madeBy(result, named) : [];
    this.done.readings++;
    dependent.readings.push(result);
    const isUnresolved = [...result.table.values()].some(({ bindings }) =>
      bindings.some(({ kind }) => kind === 'unresolved'),
    );
    if (named && (!this.add(named, made) || isUnresolved)) dependent.isIncomplete = true;
  }

  /** Finds the places that name the template. Returns false if the deadline passed first. */
  private search(template: Template): boolean {
    const { decl } = template;
    const { name } = decl.declaration;
    // An operator is called without being named, and a constructor may be.
    if (!/^\w+$/.test(name)) return true;
    const selected = this.select(this.source.spellings(name).files);
    // Half of the files that are left are kept for the templates that this one leads to.
    const room = Math.floor((MAX_FILES - this.files.size) / 2);
    const beyond = new Set(selected.filter((file) => !this.files.has(file)).slice(room));
    const files = selected.filter((file) => !beyond.has(file));
    const found = occurrencesInFiles(decl.sourceFile.sema, name, files);
    if (found.length < files.length && this.source.pending > 0) return false;
    const callers = found.flatMap(({ sites, occurrences }): InstantiationSite[] => {
      const undecided = new Set(
        occurrences.flatMap((each) =>
          each.bindings.some((binding) => isUndecided(binding, each, decl)) ? each.sites : [],
        ),
      );
      for (const site of sites) templatesAround(site.decl);
      return sites.map((site) => ({ site, made: madeBy(site.asWritten, template), isUndecided: undecided.has(site) }));
    });
    for (const file of files) this.files.add(file);
    this.done.readings += callers.length;
    template.isOpen = beyond.size > 0 || name === classOf(decl)?.declaration.name;
    for (const { site, made, isUndecided } of callers)
      if (!this.add(template, made) || isUndecided) template.sources.push(this.follow(site, template));
    return true;
  }
}

function isComplete(dependents: DependentSite[]): boolean {
  return dependents.some(({ within, isIncomplete }) => !within.isOpen && !isIncomplete);
}
