// Admission policies that refuse a pod which was created before a webhook could complete it, so that its controller tries again.
import { ApiObject } from 'cdk8s';
import { k8s } from 'cdk8s-plus-28';
import { Construct } from 'constructs';
import { emit, emitLazily } from './emit';
import { kubernetesVersionOf } from './settings';
import { minorOf } from '../../common/versions';

/** cdk8s-plus has only the beta types, whose fields are the same. */
const apiVersion = 'admissionregistration.k8s.io/v1';

export interface PodPolicy {
  readonly namespaces: k8s.LabelSelector;
  readonly pods?: k8s.LabelSelector;
  readonly matchConditions?: k8s.MatchConditionV1Beta1[];
  readonly variables?: k8s.VariableV1Beta1[];
  readonly validations: k8s.ValidationV1Beta1[];
}

/** CEL for whether a container `c` of the pod passes a test. A native sidecar is an init container. */
export function anyContainer(test: string): string {
  return `object.spec.containers.exists(c, ${test}) || object.spec.?initContainers.orValue([]).exists(c, ${test})`;
}

export function lacksAdmissionPolicies(scope: Construct): boolean {
  const cluster = kubernetesVersionOf(scope);
  return cluster !== undefined && minorOf(cluster) < 30;
}

/** Adds a policy and its binding, and returns the policy. `build` is called at synth. */
export function emitPodPolicy(scope: Construct, id: string, name: string, build: () => PodPolicy): ApiObject {
  const { kind } = k8s.KubeValidatingAdmissionPolicyV1Beta1.GVK;
  const policy = emitLazily(scope, id, { apiVersion, kind, metadata: { name } }, () => manifestOf(build()));
  const binding = k8s.KubeValidatingAdmissionPolicyBindingV1Beta1.manifest({
    metadata: { name },
    spec: { policyName: name, validationActions: ['Deny'] },
  });
  emit(scope, `${id}Binding`, { ...binding, apiVersion });
  return policy;
}

function manifestOf({ namespaces, pods = {}, matchConditions, variables, validations }: PodPolicy): object {
  return k8s.KubeValidatingAdmissionPolicyV1Beta1.manifest({
    spec: {
      failurePolicy: 'Fail',
      // The selectors and the match policy are spelt out because the API server would fill them in, which shows as drift.
      matchConstraints: {
        matchPolicy: 'Equivalent',
        namespaceSelector: namespaces,
        objectSelector: pods,
        resourceRules: [{ apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['pods'], scope: 'Namespaced' }],
      },
      matchConditions,
      variables,
      validations: validations.map((validation) => ({ ...validation, reason: 'Forbidden' })),
    },
  });
}
