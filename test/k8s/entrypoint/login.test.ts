import { Duration, Lazy } from 'cdk8s';
import * as k8s from '../../../src/k8s';
import { CERTIFICATE_ARN, errorOf, meshedApp, synth } from '../../helpers';

const ALB = 'alb.ingress.kubernetes.io/';
const userPoolArn = 'arn:aws:cognito-idp:eu-west-1:111122223333:userpool/eu-west-1_aBcDeFgHi';
const cognito = { userPoolArn, clientId: 'abc123', domain: 'staff' };
const endpoint = (path: string) => `https://id.example.com/${path}`;
const oidc = {
  issuer: endpoint(''),
  authorizationEndpoint: endpoint('authorize'),
  tokenEndpoint: endpoint('token'),
  userInfoEndpoint: endpoint('me'),
  secretName: 'login',
};

function appWith(alb: k8s.AlbOptions) {
  const platform = meshedApp();
  platform.entrypoint('admin', { alb: { certificateArn: CERTIFICATE_ARN, ...alb } });
  return platform;
}

test('Cognito: the annotations, from values that may come late', () => {
  const late = { ...cognito, clientId: Lazy.any({ produce: () => 'abc123' }) };
  const { get, all } = synth(
    appWith({ login: { cognito: late, scopes: ['email'], sessionTimeout: Duration.hours(1), redirect: false } }).app,
  );
  expect(get('Ingress').metadata.annotations).toMatchObject({
    [`${ALB}auth-type`]: 'cognito',
    [`${ALB}auth-idp-cognito`]: JSON.stringify({ userPoolARN: userPoolArn, userPoolClientID: 'abc123', userPoolDomain: 'staff' }),
    [`${ALB}auth-scope`]: 'openid email',
    [`${ALB}auth-session-timeout`]: '3600',
    [`${ALB}auth-on-unauthenticated-request`]: 'deny',
  });
  expect(all('Role')).toEqual([]);
});

test("OIDC: the app's controller may read the client's Secret and no other", () => {
  const { app, chart } = appWith({ login: { oidc } });
  new k8s.AlbController(chart, 'alb', {
    version: '3.5.0',
    clusterName: 'main',
    region: 'eu-west-1',
    vpcId: 'vpc-0123456789abcdef0',
    repository: 'https://aws.github.io/eks-charts',
    values: { serviceAccount: { name: 'lbc' } },
  });
  const { get, stderr } = synth(app);
  expect(JSON.parse(get('Ingress').metadata.annotations[`${ALB}auth-idp-oidc`])).toEqual(oidc);
  expect(get('Role')).toMatchObject({ metadata: { namespace: 'istio-ingress' }, rules: [{ resourceNames: ['login'] }] });
  expect(get('RoleBinding').subjects).toEqual([{ kind: 'ServiceAccount', namespace: 'kube-system', name: 'lbc' }]);
  expect(stderr).not.toContain('warning');
});

test('it counts as protection, which a wildcard without it would take away', () => {
  const { app, entrypoint } = appWith({ login: { cognito } });
  entrypoint('rest', { host: '*.example.com' });
  expect(errorOf(() => app.synth())).toContain('wildcard-exposes-host');
});

test.each<[any, string]>([
  [{ certificateArn: undefined, login: { cognito } }, 'alb.login needs TLS'],
  [{ login: {} }, 'exactly one of'],
  [{ login: { cognito, oidc } }, 'exactly one of'],
  [{ login: { cognito: { ...cognito, domain: 'https://staff' } } }, 'without https://'],
  [{ login: { oidc: { ...oidc, tokenEndpoint: undefined } } }, 'alb.login.oidc.tokenEndpoint is required'],
  [{ login: { oidc }, autoMode: true }, 'Auto Mode does not support'],
  [{ login: { cognito, scopes: ['openid email'] } }, 'is not one scope'],
  [{ login: { cognito }, annotations: { [`${ALB}auth-type`]: 'none' } }, 'which alb.login sets'],
])('%j is refused', (alb, message) => expect(() => appWith(alb)).toThrow(message));
