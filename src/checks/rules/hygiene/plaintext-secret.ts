import { ResourceOf } from '../../../manifest/resource';
import { isSecretReference, isVaultKey } from '../../../manifest/secret-references';
import { Labels } from '../../../manifest/types';
import { Rule } from '../../rule';

const SOPS_VALUE = /^ENC\[AES256_GCM,data:.*\]$/;

/** A URL whose only secret, its password, is filled in. */
const URL_WITH_REFERENCE = /^[a-z][\w+:]*:\/\/(?:<path:[^<>]+>|[^\s:@/]*):(?:<path:[^<>]+>|\$\{\w+\})@[^\s@?]+$/;

/** Argo CD takes a repository's address as a Secret, even where there is no login. */
const ARGO_CD_SETTINGS = ['name', 'type', 'url', 'project', 'enableOCI'];

/** Words that ask the reader for a value. `changeme` is not among them, as that is often the password in use. */
const PROMPT =
  /^((your|insert|enter|paste|put)([-_ ][a-z]+)+[-_ ]here|your([-_ ][a-z]+)*[-_ ](key|token)|replace[-_ ]with([-_ ][a-z]+)+)$/i;
const MAY_BE_PROMPT = { because: 'that reads like a request to fill a value in; if so, leave it empty' };

function isPrompt({ spec: { data = {}, stringData = {} } }: ResourceOf<'Secret'>, key: string): boolean {
  const values = [stringData[key], data[key] && Buffer.from(data[key], 'base64').toString()];
  return values.every((value) => !value || PROMPT.test(value.trim()));
}

function plaintextKeys({ labels, annotations, spec: { data, stringData, sops } }: ResourceOf<'Secret'>): string[] {
  const isRepository = labels['argocd.argoproj.io/secret-type'] === 'repository';
  const isReference = (text: string) => isSecretReference(text) || URL_WITH_REFERENCE.test(text) || isVaultKey(annotations, text);
  const keysIn = (values: Labels = {}, encoding: BufferEncoding) =>
    Object.keys(values).filter((key) => {
      const written = values[key];
      if (written === '' || (sops && SOPS_VALUE.test(written))) return false;
      const decoded = Buffer.from(written, encoding).toString();
      if (isReference(written) || isReference(decoded)) return false;
      const hasLogin = /\/\/[^/]*@/.test(decoded);
      return !isRepository || !ARGO_CD_SETTINGS.includes(key) || hasLogin;
    });
  return [...keysIn(data, 'base64'), ...keysIn(stringData, 'utf8')];
}

export const plaintextSecret: Rule = {
  id: 'plaintext-secret',
  severity: 'error',
  summary:
    'No Secret has an unencrypted value. Empty values, placeholders, references to a secret manager and values that SOPS encrypted are fine.',
  consequence: 'anyone who can read the repository or its history could read it',
  *check(snapshot) {
    for (const resource of snapshot.ofKind('Secret')) {
      const keys = plaintextKeys(resource);
      if (keys.length === 0) continue;
      yield {
        resource,
        doubt: keys.every((key) => isPrompt(resource, key)) ? MAY_BE_PROMPT : undefined,
        problem: `holds ${keys.join(', ')} in the clear`,
        remedy: 'sync it from a secret store or encrypt it with SOPS, or acknowledge this if the data is no secret',
      };
    }
  },
};
