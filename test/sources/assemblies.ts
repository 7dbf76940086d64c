// The two halves of a small shop, for tests that check them together.
import { App, Stack } from 'aws-cdk-lib';
import * as aws from 'cdk8s-keelson/aws';
import { scratch } from '../helpers';
import { workloadSpec } from '../specs';

export const NAMESPACE = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'shop' } };
export const TARGET = { clusterName: 'production', namespace: 'shop', secretName: 'payments' };
export const SECRET_ARN = 'arn:aws:secretsmanager:eu-west-1:111122223333:secret:payments-a1B2c3';
const RBAC = 'rbac.authorization.k8s.io';

/** Synthesizes a stack, and returns the folder of its assembly. */
export function assemblyOf(add: (stack: Stack) => unknown, context?: Record<string, unknown>): string {
  const app = new App({ outdir: scratch(), context });
  add(new Stack(app, 'Shop'));
  return app.synth().directory;
}

export function addSync(stack: Stack, props: Partial<aws.KubernetesSecretFromAwsSecretsManagerProps> = {}, id = 'Sync') {
  return new aws.KubernetesSecretFromAwsSecretsManager(stack, id, { ...TARGET, secretsManagerArn: SECRET_ARN, ...props });
}

export function inShop(apiVersion: string, kind: string, name: string, rest: object = {}) {
  return { apiVersion, kind, metadata: { name, namespace: 'shop' }, ...rest };
}

export function deployment(name: string, pod: object = {}) {
  return inShop('apps/v1', 'Deployment', name, { spec: workloadSpec(name, pod) });
}

/** The part of a pod that reads one key of a Secret. */
export function reading(name: string, key: string) {
  return {
    containers: [{ name: 'main', image: 'example/main:1.0.0', env: [{ name: 'VALUE', valueFrom: { secretKeyRef: { name, key } } }] }],
  };
}

export function bindingTo(kind: string, name: string) {
  const subjects = [{ apiGroup: RBAC, kind: 'Group', name: 'keelson:secret-sync:shop' }];
  return inShop(`${RBAC}/v1`, 'RoleBinding', 'sync', { roleRef: { apiGroup: RBAC, kind, name }, subjects });
}

export function roleWith(rule: object) {
  return { apiVersion: 'v1', kind: 'List', items: [inShop(`${RBAC}/v1`, 'Role', 'sync', { rules: [rule] }), bindingTo('Role', 'sync')] };
}

export function syncRole(...resourceNames: string[]) {
  return roleWith({ apiGroups: ['apps'], resources: ['deployments'], verbs: ['patch'], resourceNames });
}
