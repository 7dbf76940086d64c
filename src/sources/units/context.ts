import { Checkout } from './checkout';
import { Data } from '../../common/objects';
import { kindOf } from '../../manifest/kinds';
import { Kustomize } from '../render/kustomize';
import { RenderOptions, Rendering, Sourced } from '../render/rendering';
import { Tree } from '../render/tree';

/** What it takes to follow a manifest to a folder and to render that. */
export interface Context {
  readonly tree: Tree;
  readonly checkout: Checkout;
  readonly kustomize: Kustomize;
  readonly options: RenderOptions;
}

/** What a Flux Kustomization, a HelmRelease or an Argo CD Application applies. */
export interface Applied extends Rendering {
  /** Set if it goes to another cluster than the one that holds the applier. */
  readonly cluster?: string;
}

export function namespaceOf({ manifest, defaultNamespace }: Sourced): string | undefined {
  return manifest.metadata.namespace ?? defaultNamespace;
}

/** The manifest that a reference means. One that is written without a namespace may end up in any. */
export function lookUp(objects: readonly Sourced[], kind: string, namespace: string | undefined, name: unknown): Data | undefined {
  const namesakes = objects.filter(({ manifest }) => manifest.metadata.name === name && kindOf(manifest) === kind);
  return namesakes.find((one) => [namespace, undefined].includes(namespaceOf(one)))?.manifest;
}

/** A field that should be text, in a manifest that has not yet been held to its schema. */
export function textOf(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined;
}
