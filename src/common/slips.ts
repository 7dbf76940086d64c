// What a compiler would refuse in a struct, and tsx or JavaScript lets through. No message quotes a value, which may be a secret.
import { nearMatch } from './near-match';
import { Data, isPlainObject } from './objects';
import { Problems, show } from './problems';
import { Nesting, Struct, structNamed } from './structs';

/** Something in a struct that would be dropped. */
export interface Slip {
  readonly id: 'misspelt-prop' | 'unknown-prop' | 'malformed-prop';
  readonly isError: boolean;
  readonly message: string;
  /** The prop that a misspelt member stands for. */
  readonly meant?: string;
}

/**
 * The slips in a constructor's props. Subclasses and spreads pass members of their own, so one that is like no prop is let be.
 *
 * @param where what the caller gives its `Problems`, which then says if a prop that it misses was misspelt
 */
export function slipsInProps(where: string, struct: string, props: unknown): Slip[] {
  return findSlips(where, new Search({ name: 'props', allowsOthers: true }), struct, props);
}

/** Like `slipsInProps`, for the options of a method, where every unknown member is a slip. */
export function slipsInOptions(where: string, struct: string, options: unknown): Slip[] {
  return findSlips(where, new Search({ name: 'options', allowsOthers: false }), struct, options);
}

/** Says where slips were made, for a construct that reports them on behalf of something that has no path. */
export function madeIn(where: string, slips: readonly Slip[]): Slip[] {
  return slips.map((slip) => ({ ...slip, message: `${where}: ${slip.message}` }));
}

/** Refuses every unknown member at once, for a struct of which no member can safely be dropped. It does not look inside members. */
export function refuseUnknown(problems: Problems, at: string, struct: string, value: object): void {
  const known = [...structNamed(struct).members.keys()];
  for (const [member, given] of Object.entries(value)) {
    if (given == null || known.includes(member)) continue;
    const meant = meantBy(member, known, value);
    const guess = meant ? ` (it is probably a misspelling of ${meant})` : '';
    problems.add(`${pathTo(at, member)} is unknown; use ${known.join(', ')}${guess}`);
  }
}

function findSlips(where: string, search: Search, struct: string, value: unknown): Slip[] {
  search.visitStruct('', struct, value);
  Problems.noteMisspellings(where, search.slips);
  return search.slips;
}

/** One walk over an argument. A place in it is a path such as `routes[0].retries`, which is empty for the argument itself. */
class Search {
  public readonly slips: Slip[] = [];
  /** Some structs hold their own kind, so a value can hold itself. */
  private readonly ancestors = new Set<unknown>();

  constructor(private readonly argument: { readonly name: string; readonly allowsOthers: boolean }) {}

  public visitStruct(at: string, name: string, value: unknown): void {
    if (value == null || this.ancestors.has(value)) return;
    const { members, isOfFramework } = structNamed(name);
    if (!isObject(value)) return this.malformed(at, value, `an object with members among ${[...members.keys()].join(', ')}`);

    // An instance of a class has fields for its own use.
    const allowsOthers = isOfFramework || !isPlainObject(value) || (at === '' && this.argument.allowsOthers);
    for (const member of Object.keys(value)) {
      if (members.has(member) || value[member] == null) continue;
      const known = [...members.keys()];
      const meant = meantBy(member, known, value);
      const home = isPlainObject(value) && !isOfFramework ? homeOf(member, members, value) : undefined;
      if (meant) this.misspelt(pathTo(at, member), meant);
      else if (home) this.misplaced(pathTo(at, member), home);
      else if (!allowsOthers) this.unknown(pathTo(at, member), known);
    }

    this.ancestors.add(value);
    for (const [member, nesting] of members) {
      if (nesting && value[member] != null) this.visitMember(pathTo(at, member), nesting, value[member]);
    }
    this.ancestors.delete(value);
  }

  private visitMember(at: string, { struct, collection }: Nesting, value: unknown): void {
    if (collection === 'list') {
      if (!Array.isArray(value)) return this.malformed(at, value, 'a list of objects');
      value.forEach((element, index) => this.visitStruct(`${at}[${index}]`, struct, element));
    } else if (collection === 'map') {
      if (!isObject(value)) return this.malformed(at, value, 'a map of objects');
      for (const [key, element] of Object.entries(value)) this.visitStruct(`${at}[${show(key)}]`, struct, element);
    } else {
      this.visitStruct(at, struct, value);
    }
  }

  private misspelt(at: string, meant: string): void {
    this.slips.push({
      id: 'misspelt-prop',
      isError: true,
      meant,
      message: `${at} is not a prop, and ${meant} is unset; rename it to ${meant}`,
    });
  }

  private misplaced(at: string, home: string): void {
    this.slips.push({ id: 'unknown-prop', isError: false, message: `${at} is not a prop here, so it is ignored; move it into ${home}` });
  }

  private unknown(at: string, known: readonly string[]): void {
    this.slips.push({ id: 'unknown-prop', isError: false, message: `${at} is not a prop, so it is ignored; use ${known.join(', ')}` });
  }

  private malformed(at: string, value: unknown, expected: string): void {
    const subject = at || this.argument.name;
    // `quota: isProduction && { ... }` does what it says, but `false` does not turn off what is on by default.
    if (value === false) {
      const message = `${subject} is not a switch, so its default applies; leave it out, or give ${expected}`;
      this.slips.push({ id: 'malformed-prop', isError: false, message });
    } else {
      this.slips.push({ id: 'malformed-prop', isError: true, message: `${subject} is ${kindOf(value)}; give ${expected}` });
    }
  }
}

function meantBy(member: string, known: readonly string[], value: Data): string | undefined {
  const unset = known.filter((prop) => value[prop] == null);
  return nearMatch(member, unset);
}

/** Many structs have these, and so do the props of subclasses, so they tell nothing of where a member belongs. */
const COMMON_MEMBERS = ['name', 'namespace', 'version', 'enabled', 'labels', 'annotations', 'tags', 'description'];

/** The nested struct that has a member, and in which it is unset: `alb` for a `login` that stands beside it. */
function homeOf(member: string, members: Struct['members'], value: Data): string | undefined {
  if (COMMON_MEMBERS.includes(member)) return undefined;
  const homes = [...members].filter(([, nesting]) => {
    if (!nesting || nesting.collection) return false;
    const nested = structNamed(nesting.struct);
    return !nested.isOfFramework && nested.members.has(member);
  });
  const isPassedOn = homes.some(([home]) => value[home]?.[member] != null);
  return homes.length === 0 || isPassedOn ? undefined : homes.map(([home]) => home).join(' or ');
}

function isObject(value: unknown): value is Data {
  return typeof value === 'object' && !Array.isArray(value);
}

function kindOf(value: unknown): string {
  if (Array.isArray(value)) return 'a list';
  return typeof value === 'object' ? 'an object' : `a ${typeof value}`;
}

function pathTo(at: string, member: string): string {
  const name = /^[\w$-]{1,100}$/.test(member) ? member : show(member);
  return at ? `${at}.${name}` : name;
}
