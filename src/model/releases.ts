import { Kustomization, KUSTOMIZATION } from './applied';
import { derived } from './derived';
import { groupBy, isPlainObject } from '../common/objects';
import { APPLICATION, HELM_RELEASE } from '../manifest/kinds';
import { isKind, Reference, Resource, ResourceOf } from '../manifest/resource';
import { Snapshot } from '../manifest/snapshot';

export const SOURCE_GROUP = 'source.toolkit.fluxcd.io';
const OCI_REPOSITORY = `OCIRepository.${SOURCE_GROUP}` as const;
const SOURCE_KINDS = [`HelmRepository.${SOURCE_GROUP}`, OCI_REPOSITORY, `GitRepository.${SOURCE_GROUP}`, `Bucket.${SOURCE_GROUP}`] as const;

/** A Helm release that a controller in the cluster will install. */
export interface DeclaredRelease {
  readonly resource: Resource;
  /** The name of the Helm release. */
  readonly name: string;
  /** Known if the source is among the manifests. */
  readonly chart?: string;
  readonly repository?: string;
  /** Of the chart. It may be a range. */
  readonly version?: string;
  /** Whether Secrets, files or post-renderers also shape it, so that `values` is not the whole story. */
  readonly hasHiddenInputs: boolean;
  /** The namespace that it installs into. */
  readonly namespace: string | undefined;
  /** Read them with `fitted`. */
  readonly values: Readonly<Record<string, unknown>>;
  /** What must exist before it can be installed. */
  readonly needs: readonly Reference[];
}

export const declaredReleases = derived((snapshot): readonly DeclaredRelease[] => [
  ...snapshot.ofKind(HELM_RELEASE).map((resource) => fluxRelease(snapshot, resource)),
  ...snapshot.ofKind(APPLICATION).flatMap(argoCdRelease),
]);

export const releasesByNamespace = derived((snapshot) => groupBy(declaredReleases(snapshot), ({ namespace }) => namespace));

/** Flux looks for a source beside the object that names it, unless the reference gives a namespace. */
export function fluxSourceOf(resource: Kustomization | ResourceOf<typeof HELM_RELEASE>): Reference | undefined {
  const reference = isKind(resource, KUSTOMIZATION)
    ? resource.spec.sourceRef
    : (resource.spec.chartRef ?? resource.spec.chart?.spec?.sourceRef);
  if (!reference?.kind) return undefined;
  return { kind: `${reference.kind}.${SOURCE_GROUP}`, namespace: reference.namespace || resource.namespace, name: reference.name ?? '' };
}

function fluxRelease(snapshot: Snapshot, resource: ResourceOf<typeof HELM_RELEASE>): DeclaredRelease {
  const { releaseName, targetNamespace, chart, values = {}, valuesFrom = [], dependsOn = [], postRenderers = [] } = resource.spec;
  const referenceTo = (kind: string, { namespace = resource.namespace, name = '' }): Reference => ({ kind, namespace, name });

  const source = fluxSourceOf(resource);
  const sourceKind = SOURCE_KINDS.find((kind) => kind === source?.kind);
  const sourceSpec = sourceKind && snapshot.get(sourceKind, source?.namespace, source?.name)?.spec;
  const url = sourceSpec && 'url' in sourceSpec ? sourceSpec.url : undefined;
  const login = sourceSpec?.secretRef;

  const needs: Reference[] = [];
  if (source) needs.push(source);
  if (login) needs.push(referenceTo('Secret', { namespace: source?.namespace, name: login.name }));
  needs.push(...dependsOn.map((other) => referenceTo(HELM_RELEASE, other)));
  needs.push(...valuesFrom.filter(({ optional }) => !optional).map((from) => referenceTo(from.kind ?? '', from)));

  return {
    resource,
    name: releaseName ?? [targetNamespace, resource.name].filter(Boolean).join('-'),
    chart: chart?.spec?.chart ?? url?.split('/').pop(),
    repository: url,
    version: chart?.spec?.version ?? versionInSource(snapshot, source),
    hasHiddenInputs: valuesFrom.length > 0 || postRenderers.length > 0,
    namespace: targetNamespace ?? resource.namespace,
    values,
    needs,
  };
}

/** An OCIRepository names the version itself. A tag cannot hold "+", so Helm pushes it as "_". */
function versionInSource(snapshot: Snapshot, source: Reference | undefined): string | undefined {
  if (source?.kind !== OCI_REPOSITORY) return undefined;
  const ref = snapshot.get(OCI_REPOSITORY, source.namespace, source.name)?.spec.ref;
  return ref?.semver ?? ref?.tag?.replace('_', '+');
}

/** Whether it is a chart in a chart repository, or a folder that is known to be a chart since it has settings for Helm. */
export function isHelmSource(source: ResourceOf<typeof APPLICATION>['spec']['source']): boolean {
  return Boolean(source?.chart || (source?.path && source.helm));
}

function argoCdRelease(resource: ResourceOf<typeof APPLICATION>): DeclaredRelease[] {
  const { source, destination } = resource.spec;
  if (!source || !isHelmSource(source)) return [];
  const { releaseName, valuesObject, values, valueFiles, parameters } = source.helm ?? {};
  return [
    {
      resource,
      name: releaseName ?? resource.name,
      chart: source.chart ?? source.path,
      repository: source.repoURL,
      version: source.chart ? source.targetRevision : undefined,
      hasHiddenInputs: Boolean(values ?? valueFiles ?? parameters),
      namespace: destination?.namespace,
      values: valuesObject ?? {},
      needs: [],
    },
  ];
}

/** Charts take existing objects by name, under keys such as `existingClaim` and `serviceAccount.name`. */
const NAMED_IN_VALUES: [key: RegExp, kind: string][] = [
  [/claim|pvc/i, 'PersistentVolumeClaim'],
  [/secret/i, 'Secret'],
  [/configmap/i, 'ConfigMap'],
  [/serviceaccount/i, 'ServiceAccount'],
];

/** The objects that a release's values may name. */
export function namedInValues({ values, namespace }: DeclaredRelease): Reference[] {
  const namedBelow = (value: unknown, path: string): Reference[] => {
    if (typeof value === 'string') {
      return NAMED_IN_VALUES.filter(([key]) => key.test(path)).map(([, kind]) => ({ kind, namespace, name: value }));
    }
    if (!isPlainObject(value) && !Array.isArray(value)) return [];
    return Object.entries(value).flatMap(([key, inner]) => namedBelow(inner, `${path}.${key}`));
  };
  return namedBelow(values, '');
}
