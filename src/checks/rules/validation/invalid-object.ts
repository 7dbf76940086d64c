// Follows pkg/apis/*/validation in kubernetes/kubernetes, after the defaults that the API server fills in.
import { admissionPolicy, admissionPolicyBinding } from './admission-policies';
import { configMap, secret } from './data';
import { Check, Inspection } from './inspection';
import { cronJob, job } from './jobs';
import { metadata } from './metadata';
import { ingress, networkPolicy } from './networking';
import { pod } from './pod';
import { clusterRoleBinding, role, roleBinding } from './rbac';
import { limitRange, resourceQuota } from './resources';
import { autoscaler, disruptionBudget } from './scaling';
import { service } from './service';
import { claim, persistentVolume, storageClass } from './storage';
import { daemonSet, deployment, replicaSet, replicationController, statefulSet } from './workloads';
import { CLUSTER_ROLE, CLUSTER_ROLE_BINDING, INGRESS, NETWORK_POLICY, ROLE, ROLE_BINDING, STORAGE_CLASS } from '../../../manifest/kinds';
import { Snapshot } from '../../../manifest/snapshot';
import { SpecOf } from '../../../manifest/types';
import { Rule } from '../../rule';

/** Checks every object of a kind. */
type KindCheck = (snapshot: Snapshot, at: Inspection) => void;

/** For a kind that keeps its fields beside `metadata`. */
function withoutSpec<Kind extends string>(kind: Kind, check: Check<SpecOf<Kind>>): KindCheck {
  return (snapshot, at) => {
    for (const resource of snapshot.ofKind(kind)) {
      // A beta version has other fields and defaults, and is reported as removed.
      if (String(resource.manifest.apiVersion).includes('beta')) continue;
      at.resource = resource;
      check(resource.spec, at);
    }
  };
}

function withSpec<Kind extends string>(kind: Kind, check: Check<SpecOf<Kind>>): KindCheck {
  return withoutSpec(kind, (spec, at) => at.visit('spec', spec, check));
}

const KINDS: readonly KindCheck[] = [
  withSpec('Pod', pod),
  withSpec('ReplicationController', replicationController),
  withSpec('Deployment.apps', deployment),
  withSpec('ReplicaSet.apps', replicaSet),
  withSpec('StatefulSet.apps', statefulSet),
  withSpec('DaemonSet.apps', daemonSet),
  withSpec('Job.batch', job),
  withSpec('CronJob.batch', cronJob),
  withSpec('HorizontalPodAutoscaler.autoscaling', autoscaler),
  withSpec('PodDisruptionBudget.policy', disruptionBudget),
  withSpec('Service', service),
  withSpec(INGRESS, ingress),
  withSpec(NETWORK_POLICY, networkPolicy),
  withSpec('PersistentVolumeClaim', claim),
  withSpec('PersistentVolume', persistentVolume),
  withSpec('ResourceQuota', resourceQuota),
  withSpec('LimitRange', limitRange),
  withSpec('ValidatingAdmissionPolicy.admissionregistration.k8s.io', admissionPolicy),
  withSpec('ValidatingAdmissionPolicyBinding.admissionregistration.k8s.io', admissionPolicyBinding),
  withoutSpec(STORAGE_CLASS, storageClass),
  withoutSpec('ConfigMap', configMap),
  withoutSpec('Secret', secret),
  withoutSpec(ROLE, role),
  withoutSpec(CLUSTER_ROLE, role),
  withoutSpec(ROLE_BINDING, roleBinding),
  withoutSpec(CLUSTER_ROLE_BINDING, clusterRoleBinding),
];

export const invalidMetadata: Rule = {
  id: 'invalid-metadata',
  severity: 'error',
  summary: 'The labels, annotations, finalizers and owners of every object have the syntax and size that Kubernetes accepts.',
  consequence: 'the API server would refuse it',
  check(snapshot) {
    const at = new Inspection(snapshot);
    for (const resource of snapshot.resources) {
      at.resource = resource;
      at.visit('metadata', resource.metadata, metadata);
    }
    return at.violations;
  },
};

export const invalidSpec: Rule = {
  id: 'invalid-spec',
  severity: 'error',
  summary:
    "Built-in objects pass the API server's own validation. For example, a selector matches its template, requests are within limits, and each mount has a volume. " +
    'This covers workloads, Services, Ingresses, NetworkPolicies, autoscalers, disruption budgets, storage, ConfigMaps, Secrets, quotas, RBAC and admission policies. ' +
    'It is a warning if only some versions of Kubernetes refuse the value, or a kustomization may change it.',
  consequence: 'the API server would refuse it',
  check(snapshot) {
    const at = new Inspection(snapshot);
    for (const checkKind of KINDS) checkKind(snapshot, at);
    return at.violations;
  },
};
