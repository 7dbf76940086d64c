/** A version of an API that went before the oldest release that the tables describe. */
interface Removal {
  readonly apiVersions: string;
  /** Every kind of those versions, if left out. */
  readonly kinds?: string;
  readonly removedIn: number;
}

/** From Kubernetes' guide to deprecated APIs. The first row that fits counts. */
const REMOVALS: readonly Removal[] = [
  { apiVersions: 'extensions/v1beta1', kinds: 'Ingress', removedIn: 22 },
  { apiVersions: 'extensions/v1beta1 apps/v1beta1 apps/v1beta2', removedIn: 16 },
  { apiVersions: 'scheduling.k8s.io/v1alpha1', kinds: 'PriorityClass', removedIn: 23 },
  { apiVersions: 'rbac.authorization.k8s.io/v1alpha1', removedIn: 23 },
  { apiVersions: 'batch/v2alpha1', removedIn: 21 },
  { apiVersions: 'networking.k8s.io/v1beta1', kinds: 'Ingress IngressClass', removedIn: 22 },
  {
    apiVersions: 'admissionregistration.k8s.io/v1beta1',
    kinds: 'MutatingWebhookConfiguration ValidatingWebhookConfiguration',
    removedIn: 22,
  },
  { apiVersions: 'certificates.k8s.io/v1beta1', kinds: 'CertificateSigningRequest', removedIn: 22 },
  { apiVersions: 'coordination.k8s.io/v1beta1', kinds: 'Lease', removedIn: 22 },
  { apiVersions: 'scheduling.k8s.io/v1beta1', kinds: 'PriorityClass', removedIn: 22 },
  { apiVersions: 'storage.k8s.io/v1beta1', kinds: 'CSIDriver CSINode StorageClass VolumeAttachment', removedIn: 22 },
  { apiVersions: 'apiextensions.k8s.io/v1beta1 apiregistration.k8s.io/v1beta1 rbac.authorization.k8s.io/v1beta1', removedIn: 22 },
  { apiVersions: 'autoscaling/v2beta1 batch/v1beta1 policy/v1beta1', removedIn: 25 },
  { apiVersions: 'discovery.k8s.io/v1beta1 events.k8s.io/v1beta1 node.k8s.io/v1beta1', removedIn: 25 },
  { apiVersions: 'autoscaling/v2beta2 flowcontrol.apiserver.k8s.io/v1beta1', removedIn: 26 },
  { apiVersions: 'storage.k8s.io/v1beta1', kinds: 'CSIStorageCapacity', removedIn: 27 },
];

/** The minor version of Kubernetes that stopped serving a kind at an API version, if that was long ago. */
export function earlyRemovalOf(apiVersion: string, kind: string): number | undefined {
  const fits = ({ apiVersions, kinds = kind }: Removal): boolean =>
    apiVersions.split(' ').includes(apiVersion) && kinds.split(' ').includes(kind);
  return REMOVALS.find(fits)?.removedIn;
}
