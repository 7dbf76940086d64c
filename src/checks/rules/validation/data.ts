// ConfigMaps and Secrets.
import { fields } from './checks';
import { Check, holdsPlaceholder, Inspection } from './inspection';
import { keys, sizeOf } from './metadata';
import { dataKey } from '../../../common/names';
import { isPlainObject } from '../../../common/objects';
import { show } from '../../../common/problems';
import * as k8s from '../../../manifest/types';

const MAX_BYTES = 1024 * 1024;
const ACCOUNT_ANNOTATION = 'kubernetes.io/service-account.name';

function fitsInEtcd(size: number, at: Inspection): void {
  if (size > MAX_BYTES) at.refuse(`holds ${size} bytes`, `split it, so that each part has at most ${MAX_BYTES}`);
}

export const configMap: Check<k8s.ConfigMap> = fields(
  { data: keys(dataKey), binaryData: keys(dataKey) },
  ({ data = {}, binaryData = {} }, at) => {
    fitsInEtcd(sizeOf(data) + sizeOf(binaryData, 'base64'), at);
    for (const key in binaryData) {
      if (Object.hasOwn(data, key)) at.refuse(`has the key ${show(key)} in both data and binaryData`, 'remove one');
    }
  },
);

/** The key is not shown, since a slip of the colon turns a secret into a key. */
function secretKeys(map: k8s.Labels, at: Inspection): void {
  for (const [index, key] of Object.keys(map).entries()) {
    if (dataKey(key)) {
      at.refuse(`has an illegal key in ${at.field}, in place ${index + 1}`, 'use at most 253 letters, digits, "-", "_" and "."', key);
    }
  }
}

/** For each type, the keys that it needs. Of the keys in an inner list, one will do. */
const KEYS_OF_TYPE = new Map([
  ['kubernetes.io/tls', [['tls.crt'], ['tls.key']]],
  ['kubernetes.io/dockerconfigjson', [['.dockerconfigjson']]],
  ['kubernetes.io/dockercfg', [['.dockercfg']]],
  ['kubernetes.io/basic-auth', [['username', 'password']]],
  ['kubernetes.io/ssh-auth', [['ssh-privatekey']]],
]);

function isJsonMap(text: string): boolean {
  try {
    const value = JSON.parse(text);
    return value === null || isPlainObject(value);
  } catch {
    return false;
  }
}

function dataSuitsType({ type = '', data = {}, stringData = {} }: k8s.Secret, at: Inspection): void {
  if (type === 'kubernetes.io/service-account-token' && !at.resource.annotations[ACCOUNT_ANNOTATION]) {
    at.miss(`is of the type ${type} but names no account`, `add the annotation ${ACCOUNT_ANNOTATION}`);
  }
  const needed = KEYS_OF_TYPE.get(type);
  if (!needed) return;

  const given = [...Object.keys(data), ...Object.keys(stringData)];
  for (const choices of needed.filter((names) => !names.some((name) => given.includes(name)))) {
    at.miss(`is of the type ${type} but has no key ${choices.join(' or ')}`, 'add it, or use the type Opaque', given);
  }

  const [[key]] = needed;
  if (!key.startsWith('.docker') || !given.includes(key) || holdsPlaceholder(data[key])) return;
  const text = stringData[key] ?? Buffer.from(data[key], 'base64').toString();
  if (!isJsonMap(text)) at.refuse(`has no JSON object under the key ${key}`, "put Docker's configuration there", text);
}

export const secret: Check<k8s.Secret> = fields({ data: secretKeys, stringData: secretKeys }, dataSuitsType, ({ data, stringData }, at) => {
  // Encryption makes the values longer.
  if (!at.written('sops')) fitsInEtcd(sizeOf(data, 'base64') + sizeOf(stringData), at);
});
