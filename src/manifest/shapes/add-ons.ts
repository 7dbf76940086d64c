import { REFERENCE, TEXTS } from './common';
import { POD_CONTROLLER } from './pod';
import { APPLICATION, HELM_RELEASE } from '../kinds';

const FLUX_SOURCE = { url: 'text', secretRef: REFERENCE } as const;
const SECRET_SOURCE = { storeRef: REFERENCE, generatorRef: REFERENCE } as const;
const PAIRS = [{ key: 'text', value: 'text' }] as const;

/** The fields of the load balancer controller's kind and of EKS Auto Mode's, together. */
const INGRESS_CLASS_PARAMS = {
  group: { name: 'text' },
  scheme: 'text',
  loadBalancerName: 'text',
  ipAddressType: 'text',
  targetType: 'text',
  subnets: { ids: TEXTS, tags: { '*': TEXTS } },
  inboundCIDRs: TEXTS,
  prefixListsIDs: TEXTS,
  PrefixListsIDs: TEXTS,
  certificateArn: TEXTS,
  certificateARNs: TEXTS,
  sslPolicy: 'text',
  sslRedirectPort: 'text',
  wafv2AclArn: 'text',
  wafv2AclName: 'text',
  loadBalancerAttributes: PAIRS,
  listeners: [{ protocol: 'text', port: 'integer', listenerAttributes: PAIRS }],
  minimumLoadBalancerCapacity: { capacityUnits: 'integer' },
  ipamConfiguration: { ipv4IPAMPoolId: 'text' },
  tags: PAIRS,
} as const;

export const ADD_ON_SPECS = {
  [HELM_RELEASE]: {
    releaseName: 'text',
    targetNamespace: 'text',
    chart: { spec: { chart: 'text', version: 'text', sourceRef: REFERENCE } },
    chartRef: REFERENCE,
    dependsOn: [REFERENCE],
    values: 'map',
    valuesFrom: [{ ...REFERENCE, optional: 'flag' }],
    postRenderers: ['map'],
  },
  'HelmRepository.source.toolkit.fluxcd.io': FLUX_SOURCE,
  'OCIRepository.source.toolkit.fluxcd.io': FLUX_SOURCE,
  'GitRepository.source.toolkit.fluxcd.io': FLUX_SOURCE,
  'Bucket.source.toolkit.fluxcd.io': FLUX_SOURCE,
  [APPLICATION]: {
    destination: { namespace: 'text' },
    sources: ['map'],
    source: {
      chart: 'text',
      repoURL: 'text',
      targetRevision: 'text',
      helm: { releaseName: 'text', valuesObject: 'map', values: 'text', valueFiles: TEXTS, parameters: ['map'] },
    },
  },
  'Rollout.argoproj.io': POD_CONTROLLER,
  'IngressClassParams.elbv2.k8s.aws': INGRESS_CLASS_PARAMS,
  'IngressClassParams.eks.amazonaws.com': INGRESS_CLASS_PARAMS,
  'ExternalSecret.external-secrets.io': {
    secretStoreRef: REFERENCE,
    target: { name: 'text', creationPolicy: 'text', template: { mergePolicy: 'text', data: 'map', templateFrom: ['map'] } },
    data: [{ secretKey: 'text', sourceRef: SECRET_SOURCE }],
    dataFrom: [{ sourceRef: SECRET_SOURCE }],
  },
  'ClusterExternalSecret.external-secrets.io': { externalSecretName: 'text', externalSecretSpec: { target: { name: 'text' } } },
  'SealedSecret.bitnami.com': { encryptedData: 'map', template: { data: 'map' } },
  'Certificate.cert-manager.io': { secretName: 'text', issuerRef: REFERENCE, keystores: 'map', additionalOutputFormats: ['map'] },
  'SecretProviderClass.secrets-store.csi.x-k8s.io': { secretObjects: [{ secretName: 'text', data: [{ key: 'text' }] }] },
  'FieldExport.services.k8s.aws': { to: REFERENCE },
  'ClusterPolicy.kyverno.io': { rules: [{ generate: REFERENCE, mutate: 'map' }] },
} as const;
