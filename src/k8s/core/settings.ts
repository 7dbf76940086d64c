import { IConstruct } from 'constructs';
import { holdsData } from '../../manifest/retention';
import { StageName } from '../../manifest/stages';

/** A setting that holds for a construct and everything below it, until a descendant sets its own. */
export class Inherited<T> {
  private readonly symbol: symbol;

  constructor(key: string) {
    this.symbol = Symbol.for(`cdk8s-keelson.${key}`);
  }

  public set(scope: IConstruct, value: T): void {
    (scope as unknown as Record<symbol, T>)[this.symbol] = value;
  }

  public get(scope: IConstruct): T | undefined {
    for (let at: IConstruct | undefined = scope; at; at = at.node.scope) {
      const value = (at as unknown as Record<symbol, T>)[this.symbol];
      if (value !== undefined) return value;
    }
    return undefined;
  }
}

export const KUBERNETES_VERSION = new Inherited<string>('kubernetesVersion');

/** The version of the cluster, if the app states it. */
export function kubernetesVersionOf(scope: IConstruct): string | undefined {
  return KUBERNETES_VERSION.get(scope);
}

export const HAS_FARGATE = new Inherited<boolean>('fargate');

export const INERT_KINDS = new Inherited<readonly string[]>('inertKinds');

/** Set on an app that describes a whole cluster, in stages. */
export const WHOLE_APP = new Inherited<boolean>('wholeApp');

export const ASSIGNED_STAGE = new Inherited<StageName>('stage');

/** The stage of objects that nobody assigned one, in place of that of their kind. */
export const DEFAULT_STAGE = new Inherited<StageName>('defaultStage');

/** The stage before which an object cannot be applied, whichever stage it is given. */
export const EARLIEST_STAGE = new Inherited<StageName>('earliestStage');

/** Set on the objects that apply the stages, and so belong to none. */
export const UNSTAGED = new Inherited<boolean>('unstaged');

export const PRUNING_ALLOWED = new Inherited<boolean>('pruningAllowed');

/** Whether an object of this kind, made by this construct, must outlive its removal from Git. */
export function isRetained(scope: IConstruct, kind: string): boolean {
  return holdsData(kind) && !PRUNING_ALLOWED.get(scope);
}
