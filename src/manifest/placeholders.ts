/** The whole value is one that Flux, SOPS or Argo CD's Vault plugin replaces on the way to the cluster, with a value of any type. */
export function isPlaceholder(value: unknown): boolean {
  return typeof value === 'string' && /^(\$\{.*\}|ENC\[.*\]|<path:.*>)$/.test(value);
}

/** Some of the text is replaced on the way to the cluster, by one of those or by a kustomize variable, so its form says nothing. */
export function hasPlaceholder(value: unknown): boolean {
  return typeof value === 'string' && /\$[{(]|^ENC\[|<path:/.test(value);
}
