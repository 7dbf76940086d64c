// What the controller of a custom resource makes in its namespace. That decides whether an object which no manifest declares
// can be called missing.
import { DESTINATION_RULE, groupOf, kindSet, knownScope, NETWORK_POLICY, VIRTUAL_SERVICE } from './kinds';

/** On any object of a custom kind, or on its CRD: `true` if objects of that kind make no other Kubernetes objects. */
export const INERT = 'keelson/inert';

/** The kinds of object that something makes. `Pod` stands for every kind of workload. */
export type Products = readonly string[] | 'anything' | 'unknown';

/** What an operator usually makes to run an application. */
export const APPLICATION_KINDS: readonly string[] = ['Pod', 'Service', 'ServiceAccount', 'ConfigMap', 'Secret', 'PersistentVolumeClaim'];

const MAKERS: [kinds: Set<string>, products: Products][] = [
  [
    kindSet({
      'kro.run': 'ResourceGraphDefinition',
      'k8s.otterize.com': 'ClientIntents',
      'kubernetes.crossplane.io': 'Object',
      'kyverno.io': 'Policy',
      'helm.cattle.io': 'HelmChart',
      'argoproj.io': 'Application ApplicationSet',
    }),
    'anything',
  ],
  [kindSet({ 'flagger.app': 'Canary', 'serving.knative.dev': 'Service' }), [...APPLICATION_KINDS, VIRTUAL_SERVICE, DESTINATION_RULE]],
  [
    kindSet({
      'monitoring.coreos.com': 'Alertmanager Prometheus PrometheusAgent ThanosRuler',
      'gateway.networking.k8s.io': 'Gateway',
      'postgresql.cnpg.io': 'Cluster Pooler',
    }),
    APPLICATION_KINDS,
  ],
  // A Service selects Istio's virtual machines as it does pods.
  [kindSet({ 'keda.sh': 'ScaledJob', 'networking.istio.io': 'WorkloadEntry WorkloadGroup' }), ['Pod']],
  // These admit traffic as a NetworkPolicy does.
  [
    kindSet({
      'cilium.io': 'CiliumNetworkPolicy',
      'projectcalico.org': 'NetworkPolicy',
      'crd.projectcalico.org': 'NetworkPolicy',
      'networking.k8s.aws': 'ApplicationNetworkPolicy',
    }),
    [NETWORK_POLICY],
  ],
];

const INERT_KINDS = kindSet({
  'argoproj.io': 'AppProject AnalysisTemplate Rollout',
  'flagger.app': 'AlertProvider MetricTemplate',
  'grafana.integreatly.org': 'GrafanaAlertRuleGroup GrafanaContactPoint GrafanaDashboard GrafanaDatasource GrafanaFolder',
  'kafka.strimzi.io': 'KafkaTopic KafkaUser',
  'opentelemetry.io': 'Instrumentation',
  'operator.victoriametrics.com': 'VMPodScrape VMProbe VMRule VMServiceScrape',
  'postgresql.cnpg.io': 'Backup Database ScheduledBackup',
});

/** Groups whose kinds, apart from those above, only configure something, or make objects whose names the model knows. Each stands for its subgroups too. */
const INERT_GROUPS = [
  'autoscaling.k8s.io',
  'bitnami.com',
  'cert-manager.io',
  'cloud.google.com',
  'configuration.konghq.com',
  'external-secrets.io',
  'externaldns.k8s.io',
  'gatekeeper.sh',
  'gateway.envoyproxy.io',
  'gateway.networking.k8s.io',
  'k8s.aws',
  'keda.sh',
  'monitoring.coreos.com',
  'monitoring.googleapis.com',
  'networking.gke.io',
  'secrets-store.csi.x-k8s.io',
  'secrets.hashicorp.com',
  'snapshot.storage.k8s.io',
  'traefik.containo.us',
  'traefik.io',
  'velero.io',
];

export function productsOf(kind: string): Products {
  const maker = MAKERS.find(([kinds]) => kinds.has(kind));
  if (maker) return maker[1];

  const group = groupOf(kind);
  const isInertGroup = INERT_GROUPS.some((inert) => group === inert || group.endsWith(`.${inert}`));
  return isInertGroup || INERT_KINDS.has(kind) || knownScope(kind) !== undefined ? [] : 'unknown';
}
