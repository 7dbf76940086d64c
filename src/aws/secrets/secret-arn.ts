// What the constructs and the handler must agree on about a secret's ARN. A full one is the partial one, "-" and six random characters.

const SUFFIX = /-([A-Za-z0-9]{6})$/;
/** Three letters of a word, as in `apiKey` or `k8sAPI`. */
const PART_OF_WORD = /[A-Za-z][a-z]{2}|[A-Z]{3}/;

export function withoutSuffix(fullArn: string): string {
  return fullArn.replace(SUFFIX, '');
}

export function nameInPartialArn(arn: string): string | undefined {
  return /:secret:(.+)$/.exec(arn)?.[1];
}

/**
 * Whether the end of an ARN could be the end of a name, as in `prod/api-secret`, as well as the random suffix. Serving both
 * doubles an ARN's share of the policies, so an end such as `a1B2c3` is taken for random.
 */
export function mayBePartial(arn: string): boolean {
  const suffix = SUFFIX.exec(nameInPartialArn(arn) ?? '')?.[1];
  if (suffix === undefined) return false;
  const mixesCases = /[a-z]/.test(suffix) && /[A-Z]/.test(suffix);
  return !mixesCases || PART_OF_WORD.test(suffix);
}
