// The syntax of the AWS Load Balancer Controller's annotations.

export const ALB_PREFIX = 'alb.ingress.kubernetes.io/';

/** On an Ingress: `false` if it asked for no redirect from HTTP, for which the controller has no annotation. */
export const REDIRECT_HTTP = 'keelson/redirect-http';

export function itemsOf(list: string): string[] {
  const items = list.split(',').map((item) => item.trim());
  return items.filter(Boolean);
}

/** The entries of an annotation of the form `a=1,b=2`. An entry without "=" has no value. */
export function pairsOf(list: string): [key: string, value: string | undefined][] {
  return itemsOf(list).map((item) => {
    const [key, ...value] = item.split('=');
    return [key.trim(), value.length > 0 ? value.join('=').trim() : undefined];
  });
}

/** Nothing for broken JSON. The controller reads keys in any case, and older manifests capitalise them. */
export function jsonOf(annotation: string): unknown {
  try {
    return JSON.parse(annotation.replace(/"[A-Z][a-z]\w*"\s*:/g, (key) => `"${key[1].toLowerCase()}${key.slice(2)}`));
  } catch {
    return undefined;
  }
}
