import { Fn, Stack, Token } from 'aws-cdk-lib';
import * as iam from 'aws-cdk-lib/aws-iam';
import { PodRoleProps } from './pod-role-props';

/** EKS tags each session with where the pod runs. The cluster's ARN, unlike its name, also fixes the account and the region. */
export function podIdentityPrincipal(stack: Stack, { clusterName, namespace, serviceAccountName }: PodRoleProps): iam.IPrincipal {
  const StringEquals = {
    'aws:RequestTag/eks-cluster-arn': stack.formatArn({ service: 'eks', resource: 'cluster', resourceName: clusterName }),
    'aws:RequestTag/kubernetes-namespace': namespace,
    'aws:RequestTag/kubernetes-service-account': serviceAccountName,
  };
  return new iam.ServicePrincipal('pods.eks.amazonaws.com').withConditions({ StringEquals }).withSessionTags();
}

export function irsaPrincipal(stack: Stack, issuerUrl: string, { namespace, serviceAccountName }: PodRoleProps): iam.IPrincipal {
  const issuer = withoutScheme(issuerUrl);
  const provider = stack.formatArn({ service: 'iam', region: '', resource: 'oidc-provider', resourceName: issuer });
  const StringEquals = {
    [`${issuer}:aud`]: 'sts.amazonaws.com',
    [`${issuer}:sub`]: `system:serviceaccount:${namespace}:${serviceAccountName}`,
  };
  return new iam.WebIdentityPrincipal(provider, { StringEquals });
}

/** The CDK has attributes for the issuer both with and without the scheme, and a token does not say which it is. */
function withoutScheme(url: string): string {
  const scheme = 'https://';
  if (url.startsWith(scheme)) return url.slice(scheme.length);
  return Token.isUnresolved(url) ? Fn.join('', Fn.split(scheme, url)) : url;
}
