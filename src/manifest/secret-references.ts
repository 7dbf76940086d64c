// Values that say where a secret is kept. Something fetches it on the way to the cluster, or in the pod.
import { Labels } from './types';

/** Each is the whole value. */
const REFERENCES = [
  // vals, with any of its providers but the one that holds the value itself.
  String.raw`(?:secret)?ref\+(?!echo:)[a-z\d]+://\S+`,
  // 1Password, whose names may hold spaces; Berglas, Google Secret Manager, Keeper and others.
  String.raw`op://[^/\n]+/[^/\n]+/[^\n]+`,
  String.raw`(?:berglas|sm|gcpsm|gsm|awssm|aws-sm|ssm|azurekeyvault|akv|vault|keeper|doppler|infisical|bws?|pass|conjur)://[^\s@]+`,
  // Bank-Vaults, and the injectors of Akeyless, Azure and Google.
  String.raw`(?:>>)?(?:vault|bao):(?:[\w.-]+/\S+#[^\n]+|v\d+:[\w+/=]+|login)`,
  String.raw`(?:akeyless:/|gcp:secretmanager:)\S+`,
  String.raw`[\w-]+@azurekeyvault(?:\?\S+)?`,
  String.raw`@Microsoft\.KeyVault\([^\n]+\)`,
  String.raw`https://[\w-]+\.vault\.azure\.net/(?:secrets|keys|certificates)/[\w/-]+`,
  String.raw`projects/[\w.:-]+/(?:locations/[\w-]+/)?secrets/[\w-]+(?:/versions/[\w-]+)?`,
  String.raw`arn:aws[a-z-]*:[a-z\d-]+:[a-z\d-]*:\d*:\S+`,
  // Variables of Flux and envsubst, and the inline form of argocd-vault-plugin. A default would be a value.
  String.raw`\$\{(?:\w+|vault:[^{}]+)\}`,
  String.raw`(?:<path:[^<>]+>)+`,
  // What a template, CloudFormation or `op inject` is yet to fill in.
  String.raw`\$[A-Z]+(?:_[A-Z\d]+)*|\{\{[^{}\n]+\}\}|<%=[^\n]+%>|__[A-Z][A-Z\d_]*__|<[A-Za-z _-]+>`,
];
const REFERENCE = new RegExp(`^(?:${REFERENCES.join('|')})$`);

/** Under this annotation, argocd-vault-plugin also fills in a bare `<key>`. */
export function isVaultKey(annotations: Labels, value: unknown): boolean {
  return 'avp.kubernetes.io/path' in annotations && typeof value === 'string' && /^<[^<>]+>$/.test(value);
}

export function isSecretReference(value: string): boolean {
  return REFERENCE.test(value.trim());
}
