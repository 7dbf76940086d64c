/** The whole value is one that Flux, SOPS, vals, 1Password or Argo CD's Vault plugin replaces on the way to the cluster, with a value of any type. */
export function isPlaceholder(value: unknown): boolean {
  return typeof value === 'string' && /^(\$\{.*\}|ENC\[.*\]|<path:.*>|((secret)?ref\+\w+|op):\/\/.*)$/.test(value);
}

/** Some of the text is replaced on the way to the cluster, by one of those or by a kustomize variable, so its form says nothing. */
export function hasPlaceholder(value: unknown): boolean {
  return typeof value === 'string' && /\$[{(]|^ENC\[|<path:|\b((secret)?ref\+\w+|op):\/\//.test(value);
}

/** `$NAME`, which no GitOps tool replaces, but a script that applies the manifest may. */
export function hasShellVariable(value: unknown): boolean {
  return typeof value === 'string' && /\$[A-Z_][A-Z\d_]*\b/.test(value);
}
