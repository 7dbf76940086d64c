// The least that the API server accepts, for tests that are about something else.

export function crdSpec(kind: string, group: string, changes: object = {}) {
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  return {
    group,
    scope: 'Namespaced',
    names: { kind, plural: `${kind.toLowerCase()}s` },
    versions: [{ name: 'v1', served: true, storage: true, schema }],
    ...changes,
  };
}

/** For a Deployment, a StatefulSet or a DaemonSet. */
export function workloadSpec(name: string, pod: object = {}) {
  return {
    selector: { matchLabels: { app: name } },
    template: { metadata: { labels: { app: name } }, spec: { containers: [{ name, image: `example/${name}:1.0.0` }], ...pod } },
  };
}

export const CLAIM_SPEC = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
