// Which objects of a staged repository give the cluster a custom kind, and so must be applied before an object of that kind.
import { CONSTRAINT_TEMPLATE, constraintKindOf, isInstalled, releasesInstalling } from './definitions';
import { derived } from './derived';
import { DeclaredRelease, declaredReleases } from './releases';
import { Doubt } from './verdict';
import { groupBy, valueAt } from '../common/objects';
import { CRD, groupOf, HELM_RELEASE } from '../manifest/kinds';
import { isKind, Resource } from '../manifest/resource';
import { Snapshot } from '../manifest/snapshot';

export interface Definer {
  /** A CRD, or a release or a ConstraintTemplate from which a controller makes one. */
  readonly resource: Resource;
  /** Set if it is only likely to bring the kind. */
  readonly doubt?: Doubt;
}

const ARGO_CD_KINDS = /^(Application|ApplicationSet|AppProject)\./;

/** How charts are told to leave their CRDs out. */
const CRD_SWITCHES = ['installCRDs', 'crds.enabled', 'crds.install', 'crds.create'];

/** Words of a chart's name that do not tell whose kinds it has. */
const GENERAL_WORDS = new Set('chart cluster controller controllers crd crds helm k8s kubernetes manager operator system'.split(' '));

const declaredDefiners = derived((snapshot): ReadonlyMap<string, readonly { resource: Resource }[]> => {
  const crds = snapshot.ofKind(CRD).map((crd) => ({ kind: `${crd.spec.names?.kind}.${crd.spec.group}`, by: crd }));
  const templates = snapshot.ofKind(CONSTRAINT_TEMPLATE).map((template) => ({ kind: constraintKindOf(template), by: template }));
  const all = [...crds, ...templates].map(({ kind, by }) => ({ kind, resource: by.previewedFrom ?? by }));
  return groupBy(all, ({ kind }) => kind);
});

/** Empty if the kind comes from elsewhere, or from a release that cannot be told. */
export function definersOf(snapshot: Snapshot, kind: string): Definer[] {
  const declared = declaredDefiners(snapshot).get(kind) ?? [];
  // What a previewed chart has is among those.
  const isUnseen = (release: DeclaredRelease): boolean => !release.resource.isPreviewed && !leavesCrdsOut(release);
  const known = releasesInstalling(snapshot, groupOf(kind)).filter((release) => isUnseen(release) && hasKind(release, kind));
  const sure = [...declared, ...known.map((release) => ({ resource: release.resource, doubt: doubtAbout(release) }))];
  if (sure.length === 0 && isInstalled(snapshot, kind)) return [];

  const likely = declaredReleases(snapshot).filter((release) => isUnseen(release) && !known.includes(release) && isNamedAfter(release, kind));
  const doubt = { because: "only the chart's name says that it has this kind", isSlight: true };
  return [...sure, ...likely.map(({ resource }) => ({ resource, doubt }))].filter(({ resource }) => resource.stage);
}

function doubtAbout({ hasHiddenInputs }: DeclaredRelease): Doubt | undefined {
  return hasHiddenInputs ? { because: 'values that are not in sight may leave the CRDs out', isSlight: true } : undefined;
}

/** Argo's projects share one group. */
function hasKind({ chart = '' }: DeclaredRelease, kind: string): boolean {
  return groupOf(kind) !== 'argoproj.io' || chart.endsWith('argo-cd') === ARGO_CD_KINDS.test(kind);
}

function leavesCrdsOut({ resource, values }: DeclaredRelease): boolean {
  if (isKind(resource, HELM_RELEASE) && resource.spec.install?.crds === 'Skip') return true;
  const switches = CRD_SWITCHES.map((path) => valueAt(values, path.split('.')));
  return switches.includes(false) && !switches.includes(true);
}

/** Whether each telling word of the chart's name is in the kind or its group, as for `strimzi-kafka-operator` and `kafka.strimzi.io`. */
function isNamedAfter({ chart = '' }: DeclaredRelease, kind: string): boolean {
  const singular = (word: string): string => word.replace(/s$/, '');
  const ofKind = kind.toLowerCase().split(/[.-]/).map(singular);
  const ofChart = chart.toLowerCase().split('/').pop()!.split('-');
  const telling = ofChart.filter((word) => !GENERAL_WORDS.has(word));
  return telling.length > 0 && telling.every((word) => ofKind.includes(singular(word)));
}
