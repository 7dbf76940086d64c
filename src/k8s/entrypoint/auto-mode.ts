import { k8s } from 'cdk8s-plus-28';
import { Construct } from 'constructs';
import { AlbScheme } from './alb-props';
import { AUTO_MODE_CONTROLLER } from '../../model/fronts/alb-class';
import { contextOf, emit, Stage, Staging } from '../core';

const API_GROUP = 'eks.amazonaws.com';

/** The name of the IngressClass through which an Ingress joins a group in EKS Auto Mode. The group's first member emits it. */
export function autoModeClass(scope: Construct, group: string, scheme: AlbScheme): string {
  const name = `${group}-auto-mode`;
  const emitted = contextOf(scope).autoModeClasses;
  if (emitted.has(name)) return name;
  emitted.add(name);

  const ingressClass = emit(
    scope,
    'IngressClass',
    k8s.KubeIngressClass.manifest({
      metadata: { name },
      spec: { controller: AUTO_MODE_CONTROLLER, parameters: { apiGroup: API_GROUP, kind: 'IngressClassParams', name } },
    }),
  );
  // AWS does not publish this CRD, so there is no generated type.
  const params = emit(scope, 'IngressClassParams', {
    apiVersion: `${API_GROUP}/v1`,
    kind: 'IngressClassParams',
    metadata: { name },
    spec: { scheme, group: { name: group } },
  });
  // Their stages must not depend on which member comes first.
  Staging.assign(ingressClass, Stage.BASE);
  Staging.assign(params, Stage.CONFIG);
  return name;
}
