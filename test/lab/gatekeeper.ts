import { ref } from './api';
import { Cluster } from './cluster';

/** Makes a CRD for each stored template, as Gatekeeper does. Its schema has only those of Gatekeeper's fields that Keelson writes. */
export async function generateConstraintCrds(cluster: Cluster) {
  const group = 'constraints.gatekeeper.sh';
  const object = (properties: object) => ({ type: 'object', properties });
  const strings = { type: 'array', items: { type: 'string' } };
  const match = object({
    kinds: { type: 'array', items: object({ apiGroups: strings, kinds: strings }) },
    namespaces: strings,
    excludedNamespaces: strings,
  });
  const templates = await cluster.api.list('templates.gatekeeper.sh/v1', 'ConstraintTemplate');
  await cluster.applyCrds(
    templates.map(
      ({
        metadata,
        spec: {
          crd: {
            spec: {
              names: { kind },
              validation,
            },
          },
        },
      }) => {
        expect(metadata.name).toBe(kind.toLowerCase());
        const openAPIV3Schema = object({
          spec: object({ match, enforcementAction: { type: 'string' }, parameters: validation.openAPIV3Schema }),
        });
        return {
          ...ref('apiextensions.k8s.io/v1', 'CustomResourceDefinition', `${metadata.name}.${group}`),
          spec: {
            group,
            scope: 'Cluster',
            names: { kind, listKind: `${kind}List`, plural: metadata.name, singular: metadata.name },
            versions: [{ name: 'v1beta1', served: true, storage: true, schema: { openAPIV3Schema } }],
          },
        };
      },
    ),
  );
}
