import { Stack } from 'aws-cdk-lib';
import * as sqs from 'aws-cdk-lib/aws-sqs';
import * as aws from 'cdk8s-keelson/aws';
import { Construct } from 'constructs';
import { PRODUCTION } from '../environment';

const { account, region, clusterName } = PRODUCTION;

/** Deploy the first before you commit the cluster's half, since pods wait for their roles, and the second after it. */
export function addShopStacks(scope: Construct): void {
  addRoles(new Stack(scope, 'ShopRoles', { env: { account, region } }));
  addSecrets(new Stack(scope, 'ShopSecrets', { env: { account, region } }));
}

function addRoles(stack: Stack): void {
  const shipments = new sqs.Queue(stack, 'Shipments', { queueName: 'shop-shipments', enforceSSL: true });
  shipments.grantSendMessages(new aws.PodRole(stack, 'Checkout', { clusterName, namespace: 'shop', serviceAccountName: 'checkout' }));

  const dns = new aws.PodRole(stack, 'Dns', { clusterName, namespace: 'kube-system', serviceAccountName: 'external-dns' });
  new aws.ExternalDnsPolicy(stack, 'DnsPolicy', { zoneIds: [PRODUCTION.zone.hostedZoneId] }).attachToRole(dns.role);
}

function addSecrets(stack: Stack): void {
  new aws.RdsCredentialSecret(stack, 'Database', {
    clusterName,
    namespace: 'shop',
    secretName: 'orders-database',
    rdsManagedMasterCredentialArn: PRODUCTION.databaseSecretArn,
    connectionUrlKey: 'DATABASE_URL',
    rollout: { deployments: ['orders'] },
  });
}
