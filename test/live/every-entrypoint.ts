import { Chart, Duration } from 'cdk8s';
import * as k8s from 'cdk8s-keelson/k8s';
import * as kplus from 'cdk8s-plus-28';
import { CERTIFICATE_ARN } from '../helpers';

const to = (name: string, namespace = 'shop') => ({ serviceRef: { namespace, name, port: 80 }, workloadSelector: { app: name } });

/** Entrypoints that between them use every option. */
export function addEntrypoints(chart: Chart): void {
  const { GET, POST } = k8s.HttpMethod;
  const mesh = new k8s.IstioFoundation(chart, 'mesh', { version: '1.30.3' });
  for (const name of ['shop', 'billing']) new k8s.HardenedNamespace(chart, name, { mesh, defaultDeny: true });
  const serviceAccount = new kplus.ServiceAccount(chart, 'account', { metadata: { name: 'pay', namespace: 'billing' } });
  const pay = new kplus.Deployment(chart, 'pay', {
    metadata: { name: 'pay', namespace: 'billing' },
    serviceAccount,
    containers: [{ image: 'pay:1', portNumber: 8080 }],
  });
  const jwt = { issuer: 'https://id.example.com/', audiences: ['shop'] };
  const tls = { certificateArn: CERTIFICATE_ARN };

  new k8s.AlbMeshedHttpEntrypoint(chart, 'web', {
    mesh,
    gateway: mesh.addIngressGateway('public'),
    host: 'shop.example.com',
    additionalHosts: ['shop.example.org'],
    ...to('web'),
    canaries: [
      { ...to('web-next'), weight: 5 },
      { ...to('web-later'), weight: 0 },
    ],
    timeout: Duration.millis(2500),
    retries: { attempts: 3, perTryTimeout: Duration.millis(1), retryOn: ['gateway-error', '429'] },
    routes: [
      { path: '/pay/now', methods: [POST], rewritePath: '/now', retries: { attempts: 0 }, service: pay.exposeViaService({ name: 'pay' }) },
      { pathPrefix: '/v1.0', methods: [GET, POST], headers: { 'x-beta': 'true' }, rewritePath: '/', ...to('beta') },
    ],
    cors: {
      allowOrigins: ['https://a.example.com', 'https://*.example.org'],
      allowMethods: [GET],
      allowHeaders: ['x-a'],
      exposeHeaders: ['x-b'],
      allowCredentials: true,
      maxAge: Duration.hours(1),
    },
    jwt: { ...jwt, jwksUri: 'https://id.example.com/keys', openPaths: ['/docs'] },
    mtls: k8s.MtlsMode.STRICT,
    scheme: k8s.AlbScheme.INTERNET_FACING,
    alb: {
      ...tls,
      dualStack: true,
      inboundCidrs: ['192.0.2.0/24', '2001:db8::/32'],
      wafAclArn: 'arn:aws:wafv2:eu-west-1:111122223333:regional/webacl/main/a1b2',
      accessLogs: { bucketName: 'logs', prefix: 'shop' },
      annotations: { 'alb.ingress.kubernetes.io/tags': 'team=shop' },
    },
  }).allowFrom(pay);
  new k8s.InMeshEntrypoint(chart, 'stock', { mesh, ...to('stock'), extraPrincipals: ['cluster.local/ns/jobs/sa/*'] }).allowFrom(pay);

  const sharedIngress = new k8s.AlbSharedIngress(chart, 'apps', { mesh, alb: { ...tls, idleTimeout: Duration.minutes(10) } });
  new k8s.AlbMeshedHttpEntrypoint(chart, 'chat', {
    mesh,
    sharedIngress,
    host: '*.chat.example.internal',
    ...to('chat'),
    protocol: k8s.BackendProtocol.WEBSOCKET,
    jwt: { ...jwt, openPreflight: true, forwardToken: false },
  });
  new k8s.AlbMeshedHttpEntrypoint(chart, 'rpc', {
    mesh,
    host: 'rpc.example.internal',
    ...to('rpc'),
    protocol: k8s.BackendProtocol.GRPC,
    jwt: { ...jwt, requireInMesh: true },
    alb: { ...tls, autoMode: true },
  });
}
