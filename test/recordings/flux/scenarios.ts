// Series of commits. Each but the first is a change that is recorded, and only the last of a series may get stuck.
import { ApiObject, JsonPatch } from 'cdk8s';
import { Kit } from './kit';
import * as k8s from '../../../src/k8s';

type Build = (kit: Kit) => unknown;

export interface Scenario {
  readonly first: Build;
  /** By what each does. */
  readonly changes: Readonly<Record<string, Build>>;
  /** Whether the stage `apps` is held back until the others are done, to see what its pods lack in the meantime. */
  readonly holdsApps?: boolean;
}

const { BASE, CONFIG, APPS } = k8s.Stage;
const NOTHING: Build = () => undefined;

const annotated = (name: string, value: string) => ({ metadata: { annotations: { [`kustomize.toolkit.fluxcd.io/${name}`]: value } } });
const sized = (storage: string) => ({ resources: { requests: { storage } } });
const patched = (release: k8s.HardenedHelmRelease, path: string, value: unknown) =>
  ApiObject.of(release).addJsonPatch(JsonPatch.add(path, value));

function keepObjects(release: k8s.HardenedHelmRelease): void {
  const patch = JSON.stringify([{ op: 'add', path: '/metadata/annotations/helm.sh~1resource-policy', value: 'keep' }]);
  patched(release, '/spec/postRenderers', [{ kustomize: { patches: [{ target: { name: '.*' }, patch }] } }]);
}

function prunable(object: ApiObject): ApiObject {
  k8s.Pruning.allow(object);
  return object;
}

function asAccount(kit: Kit, used: string, ...declared: string[]): void {
  for (const name of declared) kit.add('v1', 'ServiceAccount', name);
  kit.deployment({ pod: { serviceAccountName: used } });
}

function reading(kit: Kit, source: object): void {
  kit.deployment({ pod: { containers: [{ name: 'main', image: 'example/web:1.0.0', envFrom: [source] }] } });
}

function withSettings(kit: Kit, used: string, ...declared: string[]): ApiObject[] {
  reading(kit, { configMapRef: { name: used } });
  return declared.map((name) => kit.configMap(name));
}

function withSecret(kit: Kit, name: string): void {
  reading(kit, { secretRef: { name } });
  kit.secret(name);
}

function withEarlyClaim(kit: Kit, claimName: string): void {
  k8s.Staging.assign(prunable(kit.claim(claimName)), BASE);
  kit.deployment({ pod: { volumes: [{ name: 'data', persistentVolumeClaim: { claimName } }] } });
}

function filledAnnex(kit: Kit, props: k8s.HardenedNamespaceProps): void {
  const namespace = kit.annex(props);
  kit.deployment({ namespace });
  kit.claim('data', {}, { namespace });
}

const OBJECTS: Record<string, Scenario> = {
  routine: {
    first: (kit) => [kit.deployment(), kit.configMap('settings')],
    changes: {
      'a new image and new settings': (kit) => [
        kit.deployment({ image: 'example/web:2.0.0' }),
        kit.configMap('settings', { data: { a: 'b' } }),
      ],
      'a Deployment is renamed': (kit) => [kit.deployment({ name: 'site' }), kit.configMap('settings')],
      'a Deployment moves to another namespace': (kit) => [
        kit.deployment({ name: 'site', namespace: kit.annex() }),
        kit.configMap('settings'),
      ],
    },
  },
  stages: {
    first: (kit) => kit.configMap('settings'),
    changes: {
      'a ConfigMap moves to a later stage': (kit) => k8s.Staging.assign(kit.configMap('settings'), APPS),
      'it moves to an earlier stage': (kit) => k8s.Staging.assign(kit.configMap('settings'), CONFIG),
      'it is marked not to be pruned': (kit) => k8s.Staging.assign(kit.configMap('settings', annotated('prune', 'disabled')), CONFIG),
      'so marked, it moves to a later stage and drops the mark': (kit) => k8s.Staging.assign(kit.configMap('settings'), APPS),
    },
  },
  'apply-once': {
    first: (kit) => k8s.Staging.assign(kit.configMap('settings', { immutable: true, ...annotated('ssa', 'IfNotPresent') }), APPS),
    changes: {
      'an immutable ConfigMap changes that Flux applies only once': (kit) =>
        k8s.Staging.assign(kit.configMap('settings', { immutable: true, data: { a: 'b' }, ...annotated('ssa', 'IfNotPresent') }), APPS),
      'it moves to an earlier stage': (kit) => kit.configMap('settings', { immutable: true, ...annotated('ssa', 'IfNotPresent') }),
    },
  },
  claims: {
    first: (kit) => [kit.claim('kept'), kit.claim('dropped')],
    changes: {
      'one claim leaves, and another may be pruned': (kit) => prunable(kit.claim('dropped')),
      'that one leaves too': NOTHING,
    },
  },
  'namespace-kept': {
    first: (kit) => filledAnnex(kit, { defaultDeny: true }),
    changes: { 'a namespace with a default deny and a claim leaves': NOTHING },
  },
  'namespace-pruned': {
    first: (kit) => filledAnnex(kit, { retain: false }),
    changes: { 'a namespace that may be pruned leaves, with a retained claim in it': NOTHING },
  },
  'namespace-under': {
    first: (kit) => kit.deployment({ namespace: kit.annex({ retain: false }) }),
    changes: { 'a namespace is pruned while its Deployment stays': (kit) => kit.deployment({ namespace: `${kit.name}-annex` }) },
  },
  'crd-kept': {
    first: (kit) => [kit.crd(), kit.widget()],
    changes: {
      'a custom resource goes by a new API version': (kit) => [
        kit.crd(['v1', 'v2']),
        kit.widget({ shape: 'round', colour: 'red' }, {}, 'v2'),
      ],
      'a CRD leaves with its object': NOTHING,
    },
  },
  'crd-pruned': {
    first: (kit) => [prunable(kit.crd()), kit.widget(undefined, annotated('prune', 'disabled'))],
    changes: { 'a CRD that may be pruned leaves, with a retained object': NOTHING },
  },
  'prune-off': {
    first: (kit) => [
      kit.deployment(),
      kit.configMap('settings'),
      kit.app.stageObject(APPS).addJsonPatch(JsonPatch.add('/spec/prune', false)),
    ],
    changes: {
      'all leaves, and one stage does not prune': (kit) => kit.app.stageObject(APPS).addJsonPatch(JsonPatch.add('/spec/prune', false)),
    },
  },
  'crd-under': {
    first: (kit) => [prunable(kit.crd()), kit.widget(), kit.service()],
    changes: { 'a CRD is pruned while its object stays, and a Service leaves': (kit) => kit.widget() },
  },
  'set-kept': {
    first: (kit) => kit.statefulSet(),
    changes: { 'a StatefulSet grows': (kit) => kit.statefulSet({ replicas: 2 }), 'it leaves': NOTHING },
  },
  'set-pruned': {
    first: (kit) => kit.statefulSet({ persistentVolumeClaimRetentionPolicy: { whenDeleted: 'Delete' } }),
    changes: { 'a StatefulSet leaves that deletes its claims': NOTHING },
  },
};

const RELEASES: Record<string, Scenario> = {
  release: {
    first: (kit) => kit.release(),
    changes: {
      'a release gets new values': (kit) => kit.release({ values: { image: 'example/store:2.0.0' } }),
      'it is renamed': (kit) => kit.release({ releaseName: 'depot' }),
      'it leaves': NOTHING,
    },
  },
  'release-stage': {
    first: (kit) => kit.release({ stage: CONFIG }),
    changes: {
      'a release moves to an earlier stage': (kit) => kit.release(),
      'it moves to a later stage': (kit) => kit.release({ stage: APPS }),
    },
  },
  'release-stage-safe': {
    first: (kit) => kit.release(),
    changes: {
      'a release is marked not to be pruned': (kit) =>
        ApiObject.of(kit.release()).metadata.addAnnotation('kustomize.toolkit.fluxcd.io/prune', 'disabled'),
      'so marked, it moves to a later stage': (kit) => kit.release({ stage: APPS }),
    },
  },
  'release-chart': {
    first: (kit) => kit.release(),
    changes: {
      'a release gets another chart': (kit) => kit.release({ chart: 'store-fork' }),
      'it gets the first one back, in place': (kit) => patched(kit.release(), '/spec/upgrade/chartNameChangeStrategy', 'InPlaceUpdate'),
    },
  },
  'release-target': {
    first: (kit) => [kit.annex(), kit.release({ chart: 'store-placed' })],
    changes: {
      'a release gets a storage namespace': (kit) => patched(kit.release({ chart: 'store-placed' }), '/spec/storageNamespace', kit.annex()),
      'it gets a target namespace instead': (kit) => patched(kit.release({ chart: 'store-placed' }), '/spec/targetNamespace', kit.annex()),
    },
  },
  'release-kept': {
    first: (kit) => kit.release(),
    changes: {
      "a release keeps its objects, in the cookbook's way": (kit) => keepObjects(kit.release()),
      'it then gets another chart': (kit) => keepObjects(kit.release({ chart: 'store-fork' })),
      'it then leaves': NOTHING,
    },
  },
  'release-stuck': {
    first: (kit) => [kit.release(), kit.binding('view')],
    changes: {
      'a release gets another chart behind a stage that is stuck': (kit) => [kit.release({ chart: 'store-fork' }), kit.binding('edit')],
    },
  },
  'release-suspended': {
    first: (kit) => kit.release(),
    changes: { 'a release is suspended': (kit) => patched(kit.release(), '/spec/suspend', true), 'it leaves': NOTHING },
  },
};

const UPDATES: Record<string, Scenario> = {
  job: {
    first: (kit) => kit.job({ resources: { requests: { cpu: '1' } } }),
    changes: {
      "a Job's template spells out defaults, and its backoffLimit changes": (kit) =>
        kit.job({ imagePullPolicy: 'IfNotPresent', env: [], resources: { requests: { cpu: '1000m' } } }, { backoffLimit: 2 }),
      'it gets a new image': (kit) => kit.job({ image: 'example/migrate:2.0.0' }),
    },
  },
  'job-replaced': {
    first: (kit) => kit.job(),
    changes: {
      'a Job opts into being replaced': (kit) => k8s.Replacing.onJobChange(kit.job()),
      'it gets a new image': (kit) => k8s.Replacing.onJobChange(kit.job({ image: 'example/migrate:2.0.0' })),
    },
  },
  selector: {
    first: (kit) => kit.deployment(),
    changes: {
      "a Deployment's selector changes, with force": (kit) => kit.deployment({ app: 'site', ...annotated('force', 'enabled') }),
      'it changes again as the mark is dropped': (kit) => kit.deployment({ app: 'shop' }),
      'it changes a third time': (kit) => kit.deployment({ app: 'store' }),
    },
  },
  strategy: {
    first: (kit) => kit.deployment(),
    changes: {
      "a Deployment's strategy becomes Recreate": (kit) =>
        kit.deployment().addJsonPatch(JsonPatch.add('/spec/strategy', { type: 'Recreate' })),
    },
  },
  ignored: {
    first: (kit) => [kit.deployment(annotated('reconcile', 'disabled')), kit.configMap('settings')],
    changes: { 'a selector changes as a mark to ignore it is dropped': (kit) => kit.deployment({ app: 'site' }) },
  },
  'job-moved': {
    first: (kit) => k8s.Staging.assign(kit.job(), CONFIG),
    changes: {
      'a Job gets a new image and a later stage': (kit) => kit.job({ image: 'example/migrate:2.0.0' }),
      'it gets a new image and an earlier stage': (kit) => k8s.Staging.assign(kit.job({ image: 'example/migrate:3.0.0' }), CONFIG),
    },
  },
  'forced-behind': {
    first: (kit) => [kit.secret('login'), k8s.Replacing.onJobChange(kit.job())],
    changes: {
      'a Job is to be replaced behind a stage that is stuck': (kit) => [
        kit.secret('login', { type: 'example.com/token' }),
        k8s.Replacing.onJobChange(kit.job({ image: 'example/migrate:2.0.0' })),
      ],
    },
  },
  'stuck-pruning': {
    first: (kit) => [kit.deployment(), kit.configMap('settings'), kit.service()],
    changes: { 'a selector changes, and objects leave that stage and an earlier one': (kit) => kit.deployment({ app: 'site' }) },
  },
  'set-template': {
    first: (kit) => kit.statefulSet(),
    changes: {
      "a StatefulSet's claim template is spelt otherwise": (kit) => kit.statefulSet({ podManagementPolicy: 'OrderedReady' }, '1024Mi'),
      'it asks for more space': (kit) => kit.statefulSet({}, '2Gi'),
    },
  },
  service: {
    first: (kit) => kit.service(),
    changes: {
      'a Service becomes a NodePort': (kit) => kit.service({ type: 'NodePort' }),
      'it becomes headless': (kit) => kit.service({ clusterIP: 'None' }),
    },
  },
  'claim-size': {
    first: (kit) => kit.claim('data', { storageClassName: kit.storageClass('a', { allowVolumeExpansion: true }), ...sized('2Gi') }),
    changes: {
      'a claim grows': (kit) =>
        kit.claim('data', { storageClassName: kit.storageClass('a', { allowVolumeExpansion: true }), ...sized('3Gi') }),
      'it shrinks': (kit) =>
        kit.claim('data', { storageClassName: kit.storageClass('a', { allowVolumeExpansion: true }), ...sized('1Gi') }),
    },
  },
  'claim-fixed': {
    first: (kit) => kit.claim('data', { storageClassName: kit.storageClass('a') }),
    changes: {
      'a claim grows whose class does not allow it': (kit) =>
        kit.claim('data', { storageClassName: kit.storageClass('a'), ...sized('5Gi') }),
    },
  },
  'claim-class': {
    first: (kit) => kit.claim('data', { storageClassName: kit.storageClass('a') }),
    changes: {
      'a claim gets another class, and the old one leaves': (kit) => kit.claim('data', { storageClassName: kit.storageClass('b') }),
    },
  },
  'storage-class': {
    first: (kit) => kit.storageClass('a'),
    changes: {
      'a StorageClass allows expansion': (kit) => kit.storageClass('a', { allowVolumeExpansion: true, reclaimPolicy: 'Delete' }),
      'it gets parameters': (kit) => kit.storageClass('a', { parameters: { type: 'gp3' } }),
    },
  },
  binding: {
    first: (kit) => [kit.binding('view'), kit.deployment()],
    changes: {
      'a RoleBinding gets another subject': (kit) => [kit.binding('view', 'grace'), kit.deployment()],
      'it gets another role, and a Deployment of a later stage leaves': (kit) => kit.binding('edit'),
    },
  },
  'stage-forced': {
    first: (kit) => [kit.binding('view'), kit.app.stageObject(BASE).addJsonPatch(JsonPatch.add('/spec/force', true))],
    changes: {
      'a RoleBinding gets another role in a stage with force': (kit) => [
        kit.binding('edit'),
        kit.app.stageObject(BASE).addJsonPatch(JsonPatch.add('/spec/force', true)),
      ],
    },
  },
  frozen: {
    first: (kit) => kit.configMap('settings'),
    changes: {
      'a ConfigMap changes and becomes immutable': (kit) => kit.configMap('settings', { immutable: true, data: { a: 'b' } }),
      'it changes again': (kit) => kit.configMap('settings', { immutable: true, data: { a: 'c' } }),
    },
  },
  'secret-type': {
    first: (kit) => kit.secret('login'),
    changes: {
      "a Secret's type is spelt out": (kit) => kit.secret('login', { type: 'Opaque' }),
      'it changes': (kit) => kit.secret('login', { type: 'example.com/token' }),
    },
  },
  'crd-scope': {
    first: (kit) => kit.crd(),
    changes: { "a CRD's scope changes": (kit) => kit.crd(['v1'], 'Cluster') },
  },
  'crd-version': {
    first: (kit) => kit.crd(),
    changes: { 'a CRD drops its stored version': (kit) => kit.crd(['v2']) },
  },
  'crd-rule': {
    first: (kit) => [kit.crd(), kit.widget()],
    changes: { 'a field changes that a rule of its CRD holds still': (kit) => [kit.crd(), kit.widget({ shape: 'square' })] },
  },
};

const REMOVALS: Record<string, Scenario> = {
  account: {
    holdsApps: true,
    first: (kit) => asAccount(kit, 'a', 'a'),
    changes: {
      'a ServiceAccount is renamed in one commit': (kit) => asAccount(kit, 'b', 'b'),
      'the first safe commit adds the next name': (kit) => asAccount(kit, 'c', 'b', 'c'),
      'the second removes the old one': (kit) => asAccount(kit, 'c', 'c'),
    },
  },
  settings: {
    holdsApps: true,
    first: (kit) => withSettings(kit, 'a', 'a'),
    changes: {
      'a ConfigMap is renamed in one commit': (kit) => withSettings(kit, 'b', 'b'),
      'the first safe commit adds the next name': (kit) => withSettings(kit, 'c', 'b', 'c'),
      'the second removes the old one': (kit) => withSettings(kit, 'c', 'c'),
    },
  },
  'settings-beside': {
    holdsApps: true,
    first: (kit) => k8s.Staging.assign(withSettings(kit, 'a', 'a')[0], APPS),
    changes: { "a ConfigMap is renamed within its Deployment's stage": (kit) => k8s.Staging.assign(withSettings(kit, 'b', 'b')[0], APPS) },
  },
  secret: {
    holdsApps: true,
    first: (kit) => withSecret(kit, 'a'),
    changes: { 'a Secret is renamed in one commit': (kit) => withSecret(kit, 'b') },
  },
  'early-claim': {
    holdsApps: true,
    first: (kit) => withEarlyClaim(kit, 'a'),
    changes: { 'a claim of an earlier stage is renamed': (kit) => withEarlyClaim(kit, 'b') },
  },
};

/** There can be one mesh, and one load balancer controller. */
const ALB: Scenario = {
  first: (kit) => kit.platform({ hasController: true, hasEntrypoint: true }),
  changes: {
    'the first safe commit removes the entrypoint': (kit) => kit.platform({ hasController: true }),
    'the second removes AlbController': (kit) => kit.platform({}),
    'both come back': (kit) => kit.platform({ hasController: true, hasEntrypoint: true }),
    'both leave in one commit': (kit) => kit.platform({}),
  },
};

/** The longest come first, so that a run ends soon after they do. */
export const SCENARIOS: Readonly<Record<string, Scenario>> = { alb: ALB, ...RELEASES, ...REMOVALS, ...OBJECTS, ...UPDATES };
