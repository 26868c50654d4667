// [temp.inst] What a dependent name means is decided by the arguments that the code really gives its template. They are
// found backwards: the places that name the template are read, and where such a place is itself in a template, so are
// the places that name that one. The work has a bound, and what lies past it stays unresolved.
import { getOrAdd } from '../../support/collections.js';
import { holdsAuto } from '../calls/values.js';
import { type ClassDecl, type Decl, isClass, isFunction } from '../entities/context.js';
import type { FactSource } from '../model.js';
import { occurrencesInFiles } from './accounting.js';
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

/** How many declarations one question may read, as they are written or for an instantiation, and in how many files. */
const MAX_READINGS = 3000;
const MAX_FILES = 200;

/** An instantiation that some place makes. */
interface InstantiationUse {
  instantiation: Instantiation;
  key: string;
  /** All of its arguments are known, or at least a part of one. */
  isClear: boolean;
  isInformative: boolean;
}

/** A template whose instantiations are wanted. */
interface Template {
  decl: Decl;
  instantiations: Map<string, InstantiationUse>;
  /** What is to be read for each of them. */
  dependents: DependentSite[];
  /** It may have instantiations that were not found. */
  isOpen: boolean;
  /** For each place in another template that names it, the ways to read that place. */
  sources: DependentSite[][];
}

/** A place inside a template, with what it turned out to be in each instantiation. */
interface DependentSite {
  site: NameSite;
  within: Template;
  /** The template that the place names, whose instantiations it adds to. */
  named: Template | undefined;
  readings: SiteReading[];
  /** Some instantiation left it as unclear as it was. */
  isUnclear: boolean;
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

/** Itself if it is a template, and the nearest class template that it is a member of. */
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
        isClear: !args.some(isDependent),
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
  /** There is no other instantiation of interest. A template that nothing instantiates may get any from a library. */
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

/** Each step either ends or changes nothing, so that it can go on after it had to wait for the parser. */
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
    for (const [dependent] of this.unread.slice(done.read)) dependent.isUnclear = true;
    for (let isChanged = true; isChanged;) {
      const opened = [...this.templates.values()].filter(
        ({ isOpen, sources }) => !isOpen && !sources.every(isComplete),
      );
      for (const template of opened) template.isOpen = true;
      isChanged = opened.length > 0;
    }
    const instantiated = (way: DependentSite): InstantiatedReadings => ({
      readings: way.readings,
      isComplete: isComplete([way]) && way.readings.length > 0,
    });
    return new Map([...this.followed].map(([site, ways]) => [site, ways.map(instantiated)]));
  }

  /** Reads the site for each instantiation of the templates around it, as these turn up. */
  private follow(site: NameSite, named?: Template): DependentSite[] {
    return templatesAround(site.decl).map((decl) => {
      const within = getOrAdd(this.templates, decl, () => {
        const template = { decl, instantiations: new Map(), dependents: [], isOpen: true, sources: [] };
        this.unsearched.push(template);
        return template;
      });
      const dependent: DependentSite = { site, within, named, readings: [], isUnclear: false };
      within.dependents.push(dependent);
      for (const made of within.instantiations.values()) this.unread.push([dependent, made]);
      return dependent;
    });
  }

  /** Tells whether all the arguments are known. */
  private add(template: Template, all: readonly InstantiationUse[]): boolean {
    for (const made of all) {
      if (!made.isInformative || template.instantiations.has(made.key)) continue;
      template.instantiations.set(made.key, made);
      for (const dependent of template.dependents) this.unread.push([dependent, made]);
    }
    return all.every(({ isClear }) => isClear);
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
    if (named && (!this.add(named, made) || isUnresolved)) dependent.isUnclear = true;
  }

  /** Gives false if the caller could not wait for it. */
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

function isComplete(ways: DependentSite[]): boolean {
  return ways.some(({ within, isUnclear }) => !within.isOpen && !isUnclear);
}
