import * as path from 'path';
import { Chart } from 'cdk8s';
import * as k8s from 'cdk8s-keelson/k8s';
import * as kplus from 'cdk8s-plus-28';
import { NAMES, PRODUCTION } from '../environment';

/** Step 2: a mesh with one internal and one public service, and an agent on every node. */
export function addPlatform(
  app: k8s.GitOpsApp,
  outputsFile: string = path.join(__dirname, 'outputs.json'),
  albControllerValues?: Record<string, unknown>,
): void {
  const foundation = k8s.StackOutputs.fromFile(outputsFile, NAMES.foundationStack);
  const chart = new Chart(app, 'platform');

  new k8s.AlbController(chart, 'aws-load-balancer-controller', {
    version: '3.5.0',
    repository: 'https://aws.github.io/eks-charts',
    clusterName: PRODUCTION.clusterName,
    region: PRODUCTION.region,
    vpcId: PRODUCTION.vpcId,
    roleArn: foundation.stringValue('AlbControllerRoleArn'),
    // Delivery.rendered() needs { enableCertManager: true }, or the chart's private key would be committed.
    values: albControllerValues,
  });

  const mesh = new k8s.IstioFoundation(chart, 'mesh', { version: '1.30.3' });
  const production = new k8s.HardenedNamespace(chart, NAMES.namespace, { mesh, defaultDeny: true });

  function workload(name: string, image: string, portNumber: number): { deployment: kplus.Deployment; service: kplus.Service } {
    const metadata = { name, namespace: production.name };
    // The selector is spelt out, because the one that cdk8s-plus derives changes when the construct moves.
    const deployment = new kplus.Deployment(chart, name, {
      metadata,
      select: false,
      podMetadata: { labels: { app: name } },
      containers: [{ image, portNumber }],
    });
    deployment.select(kplus.LabelSelector.of({ labels: { app: name } }));
    const service = new kplus.Service(chart, `${name}-service`, { metadata, ports: [{ name: 'http', port: 80, targetPort: portNumber }] });
    service.selectLabel('app', name);
    return { deployment, service };
  }

  const api = workload(NAMES.api, 'example/api:1.4.2', 9090);
  const shop = workload('shop', 'example/shop:3.0.1', 8080);

  // Git only names these Secrets. The api's pods wait until the secrets stack has written them.
  for (const [name, key] of [
    [NAMES.databaseSecret, NAMES.databaseUrlKey],
    [NAMES.pagerDutySecret, NAMES.pagerDutyKey],
  ]) {
    api.deployment.containers[0].env.addVariable(key, kplus.Secret.fromSecretName(chart, name, name).envValue(key));
  }
  new k8s.SecretSyncRole(chart, 'secret-sync', { namespace: production.name, workloads: [api.deployment] });

  const access = new k8s.MeshedWorkload(chart, 'api-access', { mesh, namespace: production.name, name: NAMES.api });
  access.allowTo(k8s.Peer.cidr(PRODUCTION.vpcCidr, 5432));

  // A policy of your own adds to those: here HTTPS to any host. The namespace denies all other traffic.
  new kplus.k8s.KubeNetworkPolicy(chart, 'api-egress', {
    metadata: { name: 'api-egress', namespace: production.name },
    spec: {
      podSelector: { matchLabels: { app: NAMES.api } },
      policyTypes: ['Egress'],
      egress: [
        {
          to: [{ ipBlock: { cidr: '0.0.0.0/0', except: [PRODUCTION.vpcCidr] } }],
          ports: [{ port: kplus.k8s.IntOrString.fromNumber(443) }],
        },
      ],
    },
  });

  new k8s.AlbMeshedHttpEntrypoint(chart, 'api-entry', {
    mesh,
    host: 'api.example.internal',
    service: api.service,
  });

  new k8s.AlbMeshedHttpEntrypoint(chart, 'shop-entry', {
    mesh,
    host: NAMES.shopHost,
    service: shop.service,
    scheme: k8s.AlbScheme.INTERNET_FACING,
    alb: { certificateArn: foundation.stringValue('CertificateArn') },
  });

  new k8s.HardenedHelmRelease(chart, 'node-agent', {
    chart: 'node-agent',
    version: '2.4.1',
    repository: 'https://charts.example.com',
    namespace: 'kube-system',
    daemonSet: true,
  });
}
