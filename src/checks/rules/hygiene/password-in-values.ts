import { Data, isPlainObject } from '../../../common/objects';
import { parse, YamlError } from '../../../common/yaml-reader';
import { APPLICATION, HELM_RELEASE } from '../../../manifest/kinds';
import { Resource } from '../../../manifest/resource';
import { isSecretReference } from '../../../manifest/secret-references';
import { sourcesOf } from '../../../model/applied';
import { Rule, Violation } from '../../rule';

// Each is matched against a key in lower case, without its `_` and `-`. A bare `secret` or `secretKey` is most often a name.
const PASSWORD_KEY = /(password|passwd|passphrase)$/;
const TOKEN_KEY = /(token|apikey|licensekey|clientsecret|cookiesecret|jwtsecret|secretaccesskey)$/;
/** Below such a key, `password` gives the name of a Secret or of its key, or describes something. */
const NAMING_KEY = /existing|(refs?|from|secretkeys|keynames|mappings?|annotations|labels|selector)$/;
/** Beside such a key, it may do so too. */
const SECRET_NAME_KEY = /^existing.*secret|^secret(name|ref)$/;

/** Shorter ones are settings, such as `token: jwt`. */
const SHORTEST_TOKEN = 8;

/** A variable, a template, ciphertext, a file, an address in a secret store, or a switch. */
const NO_SECRET =
  /\$[{(]|\{\{|^\$[\w.:-]+$|^(\$__|\$2[aby]\$|ENC\[|<.*>$|\/|ref\+|arn:|os\.environ\/|(vault|file|env|secret):|\w+:\/\/)|^(true|false|yes|no|on|off|enabled|disabled|none|null)$/i;
const URL_WITH_PASSWORD = /\w:\/\/[^\s/:@]*:(?![$<{%])[^\s/@]+@/;
const PRIVATE_KEY = /PRIVATE KEY-----\s+[A-Za-z\d+/]{20}/;

function folded(key: string): string {
  return key.toLowerCase().replace(/[_-]/g, '');
}

function isSecret(path: string, value: unknown, siblings: Data): boolean {
  if (typeof value !== 'string' && typeof value !== 'number') return false;
  const text = String(value);
  if (URL_WITH_PASSWORD.test(text) || PRIVATE_KEY.test(text)) return true;
  if (text === '' || NO_SECRET.test(text) || isSecretReference(text)) return false;

  const keys = path.split('.').map(folded);
  const key = keys.at(-1)!;
  const isPassword = PASSWORD_KEY.test(key) && text.length > 1;
  const isToken = TOKEN_KEY.test(key) && text.length >= SHORTEST_TOKEN && !/\s/.test(text);
  if (!isPassword && !isToken) return false;
  if (keys.some((step) => NAMING_KEY.test(step))) return false;

  const readsLikeKey = PASSWORD_KEY.test(folded(text)) || TOKEN_KEY.test(folded(text));
  return !readsLikeKey || !namesSecret(keys.at(-2), siblings);
}

function namesSecret(parentKey: string | undefined, siblings: Data): boolean {
  if (parentKey?.endsWith('secret') && siblings.name) return true;
  return Object.entries(siblings).some(([key, value]) => value && SECRET_NAME_KEY.test(folded(key)));
}

/** The paths of the secrets in some values. Environment variables and Argo CD's parameters are lists of names and values. */
function secretPaths(values: unknown, path: string = ''): string[] {
  if (Array.isArray(values)) return values.flatMap((item, index) => secretPaths(item, `${path}[${index}]`));
  if (!isPlainObject(values)) return [];
  return Object.entries(values).flatMap(([key, value]) => {
    const name = key === 'value' && typeof values.name === 'string' ? values.name : key;
    const below = path ? `${path}.${name}` : name;
    return isSecret(below, value, values) ? [below] : secretPaths(value, below);
  });
}

/** Argo CD also takes values as the text of a file. If that is no YAML, Argo CD says so itself. */
function valuesIn(text: string | undefined): unknown {
  try {
    return text && parse(text, 'values')[0]?.value;
  } catch (error) {
    if (error instanceof YamlError) return undefined;
    throw error;
  }
}

function violations(resource: Resource, layers: readonly unknown[], otherWay: string = ''): Violation[] {
  const paths = new Set(layers.flatMap((values) => secretPaths(values)));
  if (paths.size === 0) return [];
  return [
    {
      resource,
      problem: `has ${[...paths].join(', ')} in the clear in its Helm values`,
      remedy: `keep it in a Secret, and name that ${otherWay}in the chart's value for this, such as existingSecret`,
    },
  ];
}

export const passwordInValues: Rule = {
  id: 'password-in-values',
  severity: 'warning',
  summary: 'The Helm values of a HelmRelease or an Application hold no password, token or private key.',
  consequence: 'anyone who can read the repository or its history could read it',
  *check(snapshot) {
    for (const resource of snapshot.ofKind(HELM_RELEASE)) yield* violations(resource, [resource.spec.values], 'in valuesFrom or ');
    for (const resource of snapshot.ofKind(APPLICATION)) {
      const layers = sourcesOf(resource).flatMap(({ helm = {} }) => [helm.valuesObject, valuesIn(helm.values), ...(helm.parameters ?? [])]);
      yield* violations(resource, layers);
    }
  },
};
