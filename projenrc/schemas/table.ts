import { KindSchemas, Schema } from '../../src/manifest/schema/schema';

/** A schema with the name that upstream gives its type, if any. */
export interface NamedSchema extends Schema {
  readonly name?: string;
}

/** The schemas of one API group, before they are printed. */
export interface Table {
  readonly group: string;
  readonly release: string;
  readonly kinds: Readonly<Record<string, KindSchemas>>;
}

/** Orders API versions as Kubernetes prefers them: v2, v1, v1beta2, v1beta1, v1alpha1. */
export function byPreference(one: string, other: string): number {
  const rank = (version: string): number => {
    const [, major, stage = 'stable', revision = '0'] = /^v(\d+)(?:(alpha|beta)(\d+))?$/.exec(version)!;
    return ['alpha', 'beta', 'stable'].indexOf(stage) * 1e4 + Number(major) * 100 + Number(revision);
  };
  return rank(other) - rank(one);
}

/** Gives each distinct text one name. */
export class Declarations {
  private readonly names = new Map<string, string>();
  private readonly taken = new Set<string>();

  /** In the order of their first use. */
  public get all(): [body: string, name: string][] {
    return [...this.names];
  }

  public nameOf(body: string, wanted: string): string {
    if (this.names.has(body)) return this.names.get(body)!;
    let name = wanted;
    for (let suffix = 2; this.taken.has(name); suffix++) name = `${wanted}${suffix}`;
    this.names.set(body, name);
    this.taken.add(name);
    return name;
  }
}

/** The name of a field's type where upstream has none: `VirtualServiceSpec` and `http` make `VirtualServiceSpecHttp`. */
export function nestedName(parent: string, field: string): string {
  return parent + field.replace(/(?:^|[^A-Za-z\d]+)(.?)/g, (_, letter) => letter.toUpperCase());
}

export function propertyKey(name: string): string {
  return /^[A-Za-z_]\w*$/.test(name) ? name : JSON.stringify(name);
}
