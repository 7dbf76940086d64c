// A native sidecar starts before the init containers and stops after the application. Otherwise the proxy is an ordinary container.
import { controlPlanesOf } from './injection';
import { IstiodValues } from './settings';
import { minorOf } from '../../common/versions';
import { Snapshot } from '../../manifest/snapshot';
import { Doubt } from '../verdict';
import { Workload } from '../workloads';

export const NATIVE_SIDECAR = 'sidecar.istio.io/nativeSidecar';

/** From this Istio on, sidecars are native by default, but only if every node has at least this Kubernetes. */
const AUTOMATIC_SINCE = { istio: 27, kubernetes: 33 };

export interface OrdinaryProxy {
  /** Why it is not a native sidecar. */
  readonly why: string;
  readonly doubt?: Doubt;
}

/** Nothing if the pods' proxy is a native sidecar. */
export function ordinaryProxyOf(snapshot: Snapshot, workload: Workload): OrdinaryProxy | undefined {
  const chosen = workload.annotations[NATIVE_SIDECAR];
  if (chosen) return chosen === 'false' ? { why: `${NATIVE_SIDECAR} is false` } : undefined;

  const planes = controlPlanesOf(snapshot, workload);
  if (planes.length === 0) return unknown("istiod's values are not among them; include its release");
  const answers = planes.map((values) => byControlPlane(snapshot, values));
  return answers.includes(undefined) ? undefined : answers[0];
}

function byControlPlane({ facts }: Snapshot, { env, global, compatibilityVersion }: IstiodValues): OrdinaryProxy | undefined {
  const setting = env?.ENABLE_NATIVE_SIDECARS;
  if (setting === 'true') return undefined;
  if (setting === 'false') return { why: 'istiod has ENABLE_NATIVE_SIDECARS=false' };

  const minor = minorOf(compatibilityVersion || global?.tag || '');
  if (Number.isNaN(minor)) return unknown("Istio's version is not known; set global.tag in istiod's values");
  if (minor < AUTOMATIC_SINCE.istio) return { why: `that is the default of Istio 1.${minor}` };

  if (!facts.kubernetesVersion) return unknown("that depends on the cluster's version; set kubernetesVersion or --kubernetes-version");
  if (minorOf(facts.kubernetesVersion) >= AUTOMATIC_SINCE.kubernetes) return undefined;
  return { why: `that is Istio's default before Kubernetes 1.${AUTOMATIC_SINCE.kubernetes}` };
}

function unknown(because: string): OrdinaryProxy {
  return { why: 'unless Istio makes it a native one', doubt: { because } };
}
