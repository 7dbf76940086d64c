// Files such as kustomization.yaml, a kubeconfig or a kind cluster look like manifests, but never reach a cluster.
import { isJudgedKindName } from './mistyped-kind';
import { memoize } from '../common/memoize';
import { Data } from '../common/objects';
import { kindOf, knownScope } from '../manifest/kinds';

/** The API groups that no API server serves. Each stands for its subgroups too. */
const TOOL_GROUPS = [
  'audit.k8s.io',
  'backstage.io',
  'builtin',
  'chainsaw.kyverno.io',
  'cli.kyverno.io',
  'config.k8s.io',
  'config.kubernetes.io',
  'ctlptl.dev',
  'deploy.cloud.google.com',
  'eksctl.io',
  'imgpkg.carvel.dev',
  'k0sctl.k0sproject.io',
  'k3d.io',
  'kapp.k14s.io',
  'kbld.k14s.io',
  'kind.x-k8s.io',
  'kops.k8s.io',
  'krew.googlecontainertools.github.com',
  'kubeadm.k8s.io',
  'kuttl.dev',
  'score.dev',
  'skaffold',
  'test.gatekeeper.sh',
  'vendir.k14s.io',
  'viaduct.ai',
];

const isToolGroup = memoize((group: string) => TOOL_GROUPS.some((tool) => group === tool || group.endsWith(`.${tool}`)));

/** Their tools take these without a name. With one, they may be meant for a cluster. */
const NAME_IS_OPTIONAL = ['Config', 'IstioOperator.install.istio.io', 'Kptfile.kpt.dev'];

export function configuresTool(value: Data): boolean {
  const { apiVersion, kind, metadata } = value;
  if (typeof kind !== 'string') return typeof apiVersion === 'number';
  // No kind of Kubernetes starts in lower case, and no version is a number or a date.
  if (/^[a-z]/.test(kind) || /^\d[\d.-]*$/.test(apiVersion)) return !isJudgedKindName(kind) && !/^v1$|\//.test(apiVersion);
  if (typeof apiVersion !== 'string') return false;

  const [group] = apiVersion.split('/');
  if (isToolGroup(group)) return true;
  const annotations = metadata?.annotations ?? {};
  if (annotations['config.kubernetes.io/local-config'] === 'true' || annotations['config.kubernetes.io/function']) return true;

  if (NAME_IS_OPTIONAL.includes(kindOf(value))) return !metadata?.name;
  return metadata === undefined && !kind.endsWith('List') && !kind.startsWith('ENC[') && knownScope(kindOf(value)) === undefined;
}
