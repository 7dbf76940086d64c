// The fields that rules read of kinds whose CRDs are not pinned.
import { REFERENCE, TEXTS } from './shape';

/** Its spec begins as a ReplicaSet's does, and is typed as one. */
export const ROLLOUT = 'Rollout.argoproj.io';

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
  'NodePool.karpenter.sh': {
    template: { spec: { taints: [{ effect: 'text' }], nodeClassRef: { group: 'text', kind: 'text', name: 'text' } } },
  },
  'ClusterPolicy.kyverno.io': { rules: [{ generate: REFERENCE, mutate: 'map' }] },
} as const;
