import { judge } from './rules/judge';
import { RULES } from '../../src/checks/rules';

function findings(value: string, annotations: object = {}): string[] {
  const secret = (name: string, fields: object) => ({ apiVersion: 'v1', kind: 'Secret', metadata: { name, annotations }, ...fields });
  const encoded = Buffer.from(value).toString('base64');
  return judge(RULES, [secret('a', { stringData: { token: value } }), secret('b', { data: { token: encoded } })]).ids;
}

test.each([
  'op://Shared vault/database/password',
  'vault:secret/data/shop#password',
  '>>vault:secret/data/shop#password#2\n',
  '<path:kv/data/shop#password | base64encode>',
  'postgres://shop:<path:kv/data/shop#password>@db:5432/shop',
  'ref+awssecrets://shop/db#/password',
  'arn:aws:secretsmanager:eu-west-1:111122223333:secret:shop-AbCdEf',
  '{{resolve:secretsmanager:shop:SecretString:password}}',
  'projects/shop/secrets/db/versions/latest',
  'https://shop.vault.azure.net/secrets/db',
  'db@azurekeyvault',
  'sm://shop/db',
  '$DB_PASSWORD',
  '{{ db_password | b64encode }}',
])('%j is no plaintext', (value) => {
  expect(findings(value)).toEqual([]);
});

test.each([
  'hunter2',
  '$hunter2',
  'vault:hunter2',
  'op://hunter2',
  'arn:hunter2',
  'ref+echo://hunter2',
  '<hunter2>',
  '${TOKEN:=hunter2}',
  'postgres://shop:hunter2@db/shop',
  'vault://shop:hunter2@vault',
  'postgres://<path:kv/shop#user>:hunter2@db/shop',
  'op://shop/db/user\npassword=hunter2',
])('%j is plaintext', (value) => {
  expect(findings(value)).toEqual(['plaintext-secret', 'plaintext-secret']);
});

test("a bare key is a reference under argocd-vault-plugin's annotation", () => {
  expect(findings('<password>', { 'avp.kubernetes.io/path': 'kv/data/shop' })).toEqual([]);
});

test.each([
  ['<password>', { 'avp.kubernetes.io/path': 'kv/data/shop' }],
  ['ref+vault://kv/shop#/password', {}],
])('%s is replaced before the API server reads it as base64', (token, annotations) => {
  expect(judge(RULES, [{ apiVersion: 'v1', kind: 'Secret', metadata: { name: 'a', annotations }, data: { token } }]).ids).toEqual([]);
});
