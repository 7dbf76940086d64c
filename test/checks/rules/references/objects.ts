import { Rule } from '../../../../src/checks/rule';
import { ClusterFacts } from '../../../../src/manifest/snapshot';
import { judge, object } from '../judge';

export const SHOP = object('v1', 'Namespace', 'shop');

export const RELEASE = object('helm.toolkit.fluxcd.io/v2', 'HelmRelease', 'cache', { spec: { chart: { spec: { chart: 'cache' } } } });

/** A Deployment with one container. Both are called `name`, and its pods have the label `app: name`. */
export function deployment(name: string, container: object = {}, pod: object = {}, metadata: object = {}) {
  const template = { metadata: { labels: { app: name }, ...metadata }, spec: { containers: [{ name, ...container }], ...pod } };
  return object('apps/v1', 'Deployment', name, { spec: { template } });
}

/** A Deployment that mounts one volume. */
export function mounting(volume: object, container: object = {}) {
  return deployment('web', { volumeMounts: [{ name: 'v', mountPath: '/v' }], ...container }, { volumes: [{ name: 'v', ...volume }] });
}

export function service(name: string, spec: object = {}) {
  return object('v1', 'Service', name, { spec: { selector: { app: name }, ports: [{ port: 80, targetPort: 8080 }], ...spec } });
}

export function inNamespace(namespace: string | undefined, manifest: any) {
  return { ...manifest, metadata: { ...manifest.metadata, namespace } };
}

/** Judges manifests with their namespace in sight. */
export function inShop(rules: readonly Rule[]) {
  return (manifests: any[], facts?: ClusterFacts) => judge(rules, [SHOP, ...manifests], facts);
}
