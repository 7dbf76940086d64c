import { k8s } from 'cdk8s-plus-28';
import { Construct } from 'constructs';
import { NamedPods } from './named-pods';
import { MERGE_ANNOTATION, METRICS_PORTS, PORT_ANNOTATION } from '../../model/mesh/metrics';
import { emitLazily } from '../core';
import { networkPort, podsIn, whenDeniedByDefault } from '../namespace/default-deny';

/** Opens a workload's metrics to one namespace, at whichever ends deny by default. */
export function allowScraping(scope: Construct, pods: NamedPods, from: string): void {
  if (scope.node.tryFindChild(`Scrape:${from}`)) return;
  const scrape = new Construct(scope, `Scrape:${from}`);
  const head = (name: string, namespace: string) => ({ ...k8s.KubeNetworkPolicy.GVK, metadata: { name, namespace } });
  const ports = () => metricsPorts(pods).map((port) => networkPort(port));

  whenDeniedByDefault(scope, pods.namespace, () => {
    emitLazily(scrape, 'Ingress', head(`${pods.label}.scraped-from.${from}`, pods.namespace), () =>
      k8s.KubeNetworkPolicy.manifest({
        spec: { podSelector: pods.selector, policyTypes: ['Ingress'], ingress: [{ from: [podsIn(from)], ports: ports() }] },
      }),
    );
  });
  whenDeniedByDefault(scope, from, () => {
    emitLazily(scrape, 'Egress', head(`${pods.namespace}.${pods.label}.scrape`, from), () => {
      const to = [podsIn(pods.namespace, pods.selector.matchLabels)];
      return k8s.KubeNetworkPolicy.manifest({ spec: { podSelector: {}, policyTypes: ['Egress'], egress: [{ to, ports: ports() }] } });
    });
  });
  scrape.node.addValidation({ validate: () => problemsOf(pods) });
}

function metricsPorts(pods: NamedPods): readonly number[] {
  if (pods.mayHaveSidecar) return METRICS_PORTS;
  const annotated = Number(pods.workload?.annotations[PORT_ANNOTATION]);
  return annotated > 0 ? [annotated] : [];
}

function problemsOf(pods: NamedPods): string[] {
  const { workload } = pods;
  if (!workload) return [];
  if (metricsPorts(pods).length === 0) {
    return [`the pods have no sidecar and do not say where their metrics are; annotate them with ${PORT_ANNOTATION}`];
  }
  if (!pods.mayHaveSidecar || workload.annotations[MERGE_ANNOTATION] !== 'false') return [];
  return [`the pods turn ${MERGE_ANNOTATION} off, so their metrics can be had only with mutual TLS; remove that annotation`];
}
