import { MEMORY_LIMITS } from '../../../common/memory-limits';
import { Data } from '../../../common/objects';
import { hasPlaceholder } from '../../../manifest/placeholders';
import { Resource } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { mayBeMutated } from '../../../model/mutation';
import { Doubt } from '../../../model/verdict';
import { Violation } from '../../rule';
import { clusterMinor } from '../schemas/certainty';

type Step = string | number;

/** Looks at one value of an object, and tells the inspection what the API server would refuse. */
export type Check<T> = (value: T, at: Inspection) => void;

export const MAY_BE_PATCHED: Doubt = { because: 'a kustomization may change it', isSlight: true };

/** EKS and GKE make these, and teams apply a few fields over them. */
const ADD_ONS = new Set(['aws-node', 'coredns', 'kube-dns', 'kube-proxy']);

export function holdsPlaceholder(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return hasPlaceholder(value);
  return Object.entries(value).some(([key, child]) => hasPlaceholder(key) || holdsPlaceholder(child));
}

/** Whether the object that the cluster stores may have fields that this one lacks. */
export function mayBeIncomplete({ mayBeChanged, misfits, annotations, namespace, name }: Resource): boolean {
  if (mayBeChanged || misfits.length > 0) return true;
  if (annotations['kustomize.toolkit.fluxcd.io/ssa']?.toLowerCase() === 'merge') return true;
  if (annotations['argocd.argoproj.io/sync-options']?.includes('Validate=false')) return true;
  return namespace === 'kube-system' && ADD_ONS.has(name);
}

/** The last step of each path in a problem, such as `image` for `has no spec.containers[0].image`. */
function fieldsNamedIn(problem: string): string[] {
  return [...problem.matchAll(/\.([a-zA-Z]+)(?=[ ,]|$)/g)].map(([, field]) => field);
}

/** A walk through objects, which knows the field that it is at and collects what is wrong. */
export class Inspection {
  public readonly violations: Violation[] = [];
  /** Of the cluster's Kubernetes version, if that is known. */
  public readonly minor?: number;
  public resource!: Resource;
  private readonly path: Step[] = [];
  private doubt?: Doubt;

  constructor(private readonly snapshot: Snapshot) {
    this.minor = clusterMinor(snapshot);
  }

  /** The current field, as in `spec.ports[1].port`. */
  public get field(): string {
    return this.fieldBelow();
  }

  public fieldBelow(...steps: Step[]): string {
    const parts = [...this.path, ...steps].map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`));
    return parts.join('').slice(1);
  }

  /** Checks the value of a field or item below the current one, if there is any. */
  public visit<T>(step: Step, value: T | undefined, check: Check<T>): void {
    if (value === undefined || value === null) return;
    this.path.push(step);
    check(value, this);
    this.path.pop();
  }

  /** Makes warnings of what `action` reports, since not every cluster refuses it. */
  public doubting(because: string, action: () => void): void {
    const outer = this.doubt;
    this.doubt = { because, isSlight: true };
    action();
    this.doubt = outer;
  }

  /** Reports what is there, unless one of the values that the verdict rests on is yet to be filled in. */
  public refuse(problem: string, remedy: string, ...restsOn: unknown[]): void {
    if (holdsPlaceholder(restsOn)) return;
    const { resource } = this;
    // That is already too many to report.
    if (this.violations.length > 2 * MEMORY_LIMITS.findings) return;
    this.violations.push({ resource, problem, remedy, doubt: resource.mayBeChanged ? MAY_BE_PATCHED : this.doubt });
  }

  /** Reports what follows from the absence of something, which a patch could supply. */
  public miss(problem: string, remedy: string, ...restsOn: unknown[]): void {
    if (mayBeIncomplete(this.resource) || this.isFlawed()) return;
    const outer = this.doubt;
    this.doubt = mayBeMutated(this.snapshot, { resource: this.resource }, ...fieldsNamedIn(problem)) ?? outer;
    this.refuse(problem, remedy, ...restsOn);
    this.doubt = outer;
  }

  /** Whether the schema already reports a field of the current map as missing or unknown. */
  private isFlawed(): boolean {
    const here = this.path.join('.');
    const strays = this.resource.flaws.filter(({ type }) => type === 'missing-field' || type === 'unknown-field');
    return strays.some(({ path }) => path.slice(0, -1).join('.') === here);
  }

  /** A field below the current one as the manifest has it. The typed fields lack a placeholder that stands for anything but text. */
  public written(...steps: Step[]): unknown {
    let value: Data | undefined = this.resource.manifest;
    for (const step of [...this.path, ...steps]) value = value?.[step];
    return value;
  }
}
