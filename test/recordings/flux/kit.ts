// What the scenarios are built from. Each has a namespace of its own name, which also starts its cluster-scoped names.
import { ApiObject, Chart } from 'cdk8s';
import * as k8s from '../../../src/k8s';
import { addObject } from '../../helpers';
import { CLAIM_SPEC, crdSpec, workloadSpec } from '../../specs';

type Data = Record<string, any>;

const template = (apiVersion: string, kind: string, name: string, rest: Data): string =>
  JSON.stringify({ apiVersion, kind, metadata: { name }, ...rest });

const podOf = (image: string, rest: Data = {}): Data => ({ containers: [{ name: 'main', image }], ...rest });

const STORE = {
  'values.yaml': 'image: example/store:1.0.0',
  'templates/server.yaml': template('apps/v1', 'Deployment', '{{ .Release.Name }}', {
    spec: workloadSpec('{{ .Release.Name }}', podOf('{{ .Values.image }}')),
  }),
  'templates/claim.yaml': template('v1', 'PersistentVolumeClaim', '{{ .Release.Name }}-data', { spec: CLAIM_SPEC }),
  'templates/crd.yaml': template(
    'apiextensions.k8s.io/v1',
    'CustomResourceDefinition',
    'tables.{{ .Release.Name }}.{{ .Release.Namespace }}.example.com',
    { spec: crdSpec('Table', '{{ .Release.Name }}.{{ .Release.Namespace }}.example.com') },
  ),
};

export const ALB_CONTROLLER = 'aws-load-balancer-controller';
export const ISTIO_VERSION = '1.30.3';

/** Only the Deployment of `store-placed` names its namespace. The last is a stand-in, with nothing but a Deployment. */
export const LAB_CHARTS: Record<string, Record<string, string>> = {
  store: STORE,
  'store-fork': STORE,
  'store-placed': {
    ...STORE,
    'templates/server.yaml': template('apps/v1', 'Deployment', '', {
      metadata: { name: '{{ .Release.Name }}', namespace: '{{ .Release.Namespace }}' },
      spec: workloadSpec('store', podOf('{{ .Values.image }}')),
    }),
  },
  [ALB_CONTROLLER]: {
    'templates/controller.yaml': template('apps/v1', 'Deployment', ALB_CONTROLLER, {
      spec: workloadSpec(ALB_CONTROLLER, podOf('example/stand-in:1.0.0')),
    }),
  },
};

export class Kit {
  constructor(
    readonly chart: Chart,
    readonly app: k8s.GitOpsApp,
    readonly name: string,
    readonly repository: string,
  ) {
    new k8s.HardenedNamespace(chart, name, { podSecurity: k8s.PodSecurity.BASELINE });
  }

  /** A second namespace. Returns its name. */
  annex(props: k8s.HardenedNamespaceProps = {}): string {
    return new k8s.HardenedNamespace(this.chart, `${this.name}-annex`, { podSecurity: k8s.PodSecurity.BASELINE, ...props }).name;
  }

  add(apiVersion: string, kind: string, name: string, rest: Data = {}): ApiObject {
    return addObject(this.chart, apiVersion, kind, name, { namespace: this.name, ...rest });
  }

  configMap(name: string, rest: Data = {}): ApiObject {
    return this.add('v1', 'ConfigMap', name, { data: { theme: 'dark' }, ...rest });
  }

  secret(name: string, rest: Data = {}): ApiObject {
    const secret = this.add('v1', 'Secret', name, { stringData: { token: 'not-a-real-one' }, ...rest });
    k8s.Findings.of(secret).acknowledge('plaintext-secret', 'it is made up');
    return secret;
  }

  claim(name: string, spec: Data = {}, rest: Data = {}): ApiObject {
    return this.add('v1', 'PersistentVolumeClaim', name, { spec: { ...CLAIM_SPEC, ...spec }, ...rest });
  }

  storageClass(suffix: string, rest: Data = {}): string {
    return this.add('storage.k8s.io/v1', 'StorageClass', `${this.name}-${suffix}`, { provisioner: 'lab.example.com', ...rest }).name;
  }

  service(spec: Data = {}): ApiObject {
    return this.add('v1', 'Service', 'web', { spec: { ports: [{ name: 'http', port: 80 }], ...spec } });
  }

  deployment({ name = 'web', app = name, image = 'example/web:1.0.0', pod = {}, ...rest }: Data = {}): ApiObject {
    return this.add('apps/v1', 'Deployment', name, { spec: workloadSpec(app, podOf(image, pod)), ...rest });
  }

  statefulSet(spec: Data = {}, size = '1Gi'): ApiObject {
    const volumeClaimTemplates = [{ metadata: { name: 'data' }, spec: { ...CLAIM_SPEC, resources: { requests: { storage: size } } } }];
    return this.add('apps/v1', 'StatefulSet', 'db', {
      spec: { ...workloadSpec('db', podOf('example/db:1.0.0')), volumeClaimTemplates, ...spec },
    });
  }

  job(container: Data = {}, spec: Data = {}, rest: Data = {}): ApiObject {
    const containers = [{ name: 'main', image: 'example/migrate:1.0.0', ...container }];
    return this.add('batch/v1', 'Job', 'migrate', {
      spec: { template: { spec: { restartPolicy: 'Never', containers } }, ...spec },
      ...rest,
    });
  }

  binding(role: string, user = 'ada'): ApiObject {
    const apiGroup = 'rbac.authorization.k8s.io';
    const fields = { roleRef: { apiGroup, kind: 'ClusterRole', name: role }, subjects: [{ apiGroup, kind: 'User', name: user }] };
    return this.add(`${apiGroup}/v1`, 'RoleBinding', 'team', fields);
  }

  /** The CRD of Widgets, whose `shape` cannot change. The last of the versions is the stored one. */
  crd(versions = ['v1'], scope = 'Namespaced'): ApiObject {
    const shape = { type: 'string', 'x-kubernetes-validations': [{ rule: 'self == oldSelf' }] };
    const spec = { type: 'object', properties: { shape, colour: { type: 'string' } } };
    const schema = { openAPIV3Schema: { type: 'object', properties: { spec } } };
    return this.add('apiextensions.k8s.io/v1', 'CustomResourceDefinition', `widgets.${this.name}.example.com`, {
      spec: {
        ...crdSpec('Widget', `${this.name}.example.com`),
        scope,
        versions: versions.map((name) => ({ name, served: true, storage: name === versions.at(-1), schema })),
      },
    });
  }

  widget(spec: Data = { shape: 'round' }, rest: Data = {}, version = 'v1'): ApiObject {
    return this.add(`${this.name}.example.com/${version}`, 'Widget', 'one', { spec, ...rest });
  }

  release(props: Partial<k8s.HardenedHelmReleaseProps> = {}): k8s.HardenedHelmRelease {
    const { chart, name: namespace, repository } = this;
    return new k8s.HardenedHelmRelease(chart, 'store', { chart: 'store', version: '1.0.0', repository, namespace, ...props });
  }

  /** The mesh, a workload in it and, as asked, the load balancer controller and an entrypoint. */
  platform({ hasController = false, hasEntrypoint = false }): void {
    const { chart, repository } = this;
    const mesh = new k8s.IstioFoundation(chart, 'mesh', { version: ISTIO_VERSION, repository });
    const namespace = this.annex({ mesh });
    if (hasController) {
      new k8s.AlbController(chart, 'controller', {
        clusterName: 'lab',
        region: 'eu-west-1',
        vpcId: 'vpc-01234567',
        version: '1.0.0',
        repository,
      });
    }
    if (!hasEntrypoint) return;
    const target = { serviceRef: { namespace, name: 'api', port: 80 }, workloadSelector: { app: 'api' } };
    new k8s.AlbMeshedHttpEntrypoint(chart, 'api', { mesh, host: 'api.example.internal', ...target });
  }
}
