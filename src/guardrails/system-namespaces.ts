import { ApiObject } from 'cdk8s';
import { IConstruct } from 'constructs';
import { settingOf } from '../k8s/core/settings';
import { FLUX_DEFAULTS } from '../k8s/gitops/flux';

/** A rule that stopped pods here could stop the very controllers that would deliver its correction. */
export function systemNamespaces(scope: IConstruct): string[] {
  const sequence = scope.node.root.node.children
    .filter((chart) => settingOf(chart, 'isUnstaged'))
    .flatMap((chart) => chart.node.findAll().filter(ApiObject.isApiObject));
  const delivery = sequence.flatMap((object) => object.metadata.namespace ?? []);
  return ['kube-system', 'gatekeeper-system', ...(delivery.length > 0 ? delivery : [FLUX_DEFAULTS.namespace])];
}
