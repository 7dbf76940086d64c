import { judge, object } from './judge';
import { passwordInValues } from '../../../src/checks/rules/hygiene/password-in-values';

const SECRET = 'hunter2hunter2';

function pathsIn(manifest: object) {
  const { text } = judge([passwordInValues], [manifest]);
  expect(text).not.toContain(SECRET);
  return /has (.*) in the clear/.exec(text)?.[1];
}

const release = (values: object) => object('helm.toolkit.fluxcd.io/v2', 'HelmRelease', 'db', { spec: { values } });

test.each<[string, object]>([
  ['auth.postgresPassword', { auth: { postgresPassword: SECRET } }],
  ['auth.password', { auth: { password: 123456 } }],
  ['auth.password', { auth: { password: 'password', existingSecret: '' } }],
  ['oidc.client_secret', { oidc: { client_secret: SECRET } }],
  ['datadog.apiKey', { datadog: { apiKey: SECRET } }],
  ['env[0].DB_PASSWORD', { env: [{ name: 'DB_PASSWORD', value: SECRET }] }],
  ['database', { database: `postgres://app:${SECRET}@db/app` }],
  ['tls.key', { tls: { key: `-----BEGIN PRIVATE KEY-----\n${SECRET}${SECRET}` } }],
])('%s is a secret in %j', (path, values) => {
  expect(pathsIn(release(values))).toBe(path);
});

test.each<[string, object]>([
  ['an empty value', { password: '', token: null }],
  ['a switch', { usePassword: true, requirePassword: 'yes', automountServiceAccountToken: 'false' }],
  ['a variable or a template', { password: '${PASSWORD}', adminPassword: '{{ .Values.x }}', token: '$oidc.clientSecret' }],
  ['ciphertext or a hash', { password: 'ENC[AES256_GCM,data:AA==]', adminPassword: '$2a$10$abcdefghijklmnopqrstuv' }],
  ['an address in a store', { password: 'vault:secret/data/db#password', token: '<path:kv/app#token>' }],
  ['a file', { bearerToken: '/var/run/secrets/token' }],
  ["a Secret's name and key", { existingSecret: 'db-login', passwordKey: 'admin', secretKeys: { password: 'admin' } }],
  ["a key beside a Secret's name", { secretName: 'db-login', password: 'db-password' }],
  ['a variable from a Secret', { env: [{ name: 'DB_PASSWORD', valueFrom: { secretKeyRef: { name: 'db', key: 'password' } } }] }],
  ['an address without a password', { url: 'postgres://app@db:5432/app', other: 'postgres://app:$(PASSWORD)@db/app' }],
])('%s is none', (_, values) => {
  expect(pathsIn(release(values))).toBeUndefined();
});

test.each<[object, string | undefined]>([
  [{ valuesObject: { auth: { password: SECRET } } }, 'auth.password'],
  [{ values: `auth:\n  password: ${SECRET}\n` }, 'auth.password'],
  [{ parameters: [{ name: 'auth.password', value: SECRET }] }, 'auth.password'],
  [{ parameters: [{ name: 'auth.existingSecret', value: 'db-login' }] }, undefined],
  [{ values: 'auth: [' }, undefined],
])("Argo CD's %j", (helm, path) => {
  const application = (spec: object) => object('argoproj.io/v1alpha1', 'Application', 'db', { spec });
  expect(pathsIn(application({ source: { chart: 'db', helm } }))).toBe(path);
  expect(pathsIn(application({ sources: [{ ref: 'values' }, { chart: 'db', helm }] }))).toBe(path);
});
