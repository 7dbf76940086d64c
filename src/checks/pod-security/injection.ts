// What Istio's injector adds to a pod, as far as Pod Security is concerned.
import { deepMerge } from '../../common/objects';
import { Snapshot } from '../../manifest/snapshot';
import { AnySecurityContext, Container } from '../../manifest/types';
import { INJECTED_CONTAINERS, isGateway, PROXY_CONTAINER, PROXY_ID, TEMPLATES } from '../../model/mesh/data-plane';
import { controlPlanesOf } from '../../model/mesh/injection';
import { IstiodValues, usesCni } from '../../model/mesh/settings';
import { containersOf, Workload } from '../../model/workloads';

const AS_ROOT = { runAsNonRoot: false, runAsUser: 0 };
const AS_PROXY = { runAsNonRoot: true, runAsUser: PROXY_ID };

/** Whether a container only holds overrides for one that the injector will write. */
export function isOverride(workload: Workload, { name = '', image = 'auto' }: Container): boolean {
  return INJECTED_CONTAINERS.includes(name) && image === 'auto' && !isGateway(workload);
}

/** Whether the pod already shows all that matters: it is a gateway, or was injected before it was written down. */
export function isComplete(workload: Workload): boolean {
  const proxy = containersOf(workload.pod).find(({ name }) => name === PROXY_CONTAINER);
  return isGateway(workload) || (proxy !== undefined && !isOverride(workload, proxy));
}

/** The values of each control plane that may inject a workload's pods. Empty if that cannot be seen. */
export function injectorsOf(snapshot: Snapshot, workload: Workload): readonly IstiodValues[] {
  if ((workload.annotations[TEMPLATES] ?? 'sidecar') !== 'sidecar') return [];
  const candidates = controlPlanesOf(snapshot, workload);
  return candidates.some(hasOwnTemplate) ? [] : candidates;
}

function hasOwnTemplate({ sidecarInjectorWebhook: webhook }: IstiodValues): boolean {
  return Boolean(webhook?.templates?.sidecar || webhook?.defaultTemplates?.length);
}

/** The containers that Istio's sidecar template adds, with only what Pod Security reads. Its volumes pass at every level. */
export function injectedContainers({ annotations, pod }: Workload, values: IstiodValues): Container[] {
  const proxy = values.global?.proxy ?? {};
  const mode = annotations['sidecar.istio.io/interceptionMode'] ?? values.meshConfig?.defaultConfig?.interceptionMode;
  const bindsLowPorts = (annotations['sidecar.istio.io/capNetBindService'] ?? proxy.capNetBindService) === 'true';
  const privileged = proxy.privileged === true;
  // Before 1.28 the template does not read the value.
  const readsSeccomp = !/^1\.(1\d|2[0-7])\./.test(values.global?.tag ?? '');
  const seccompProfile = readsSeccomp && proxy.seccompProfile?.type ? proxy.seccompProfile : undefined;

  const container = (name: string, add: string[]): Container => {
    const user = add.length > 0 ? AS_ROOT : AS_PROXY;
    const template = { privileged, allowPrivilegeEscalation: privileged, capabilities: { add, drop: ['ALL'] }, seccompProfile, ...user };
    const override = containersOf(pod).find((own) => own.name === name)?.securityContext;
    return { name, securityContext: deepMerge(template, override) as AnySecurityContext };
  };

  const capabilities: string[] = [];
  if (mode === 'TPROXY') capabilities.push('NET_ADMIN');
  if (bindsLowPorts) capabilities.push('NET_BIND_SERVICE');
  const sidecar = container(PROXY_CONTAINER, capabilities);
  if (mode === 'NONE') return [sidecar];
  return [usesCni(values) ? container('istio-validation', []) : container('istio-init', ['NET_ADMIN', 'NET_RAW']), sidecar];
}
