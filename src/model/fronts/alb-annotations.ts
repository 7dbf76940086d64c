// The syntax of the AWS Load Balancer Controller's annotations. Each reader gives nothing for text that the controller cannot read.

export const ALB_PREFIX = 'alb.ingress.kubernetes.io/';

/** On an Ingress: `false` if it asked for no redirect from HTTP, for which the controller has no annotation. */
export const REDIRECT_HTTP = 'keelson/redirect-http';

export function itemsOf(list: string): string[] {
  const items = list.split(',').map((item) => item.trim());
  return items.filter(Boolean);
}

export function integerOf(text: string | undefined): number | undefined {
  return /^[+-]?\d+$/.test(text ?? '') ? Number(text) : undefined;
}

export function flagOf(text: string | undefined): boolean | undefined {
  if (/^(1|t|T|true|True|TRUE)$/.test(text ?? '')) return true;
  return /^(0|f|F|false|False|FALSE)$/.test(text ?? '') ? false : undefined;
}

/** Reads `a=1,b=2`, in which a backslash escapes a comma. */
export function mapOf(text: string): Map<string, string> | undefined {
  const map = new Map<string, string>();
  for (const entry of entriesOf(text)) {
    const equals = entry.indexOf('=');
    const key = entry.slice(0, Math.max(equals, 0)).trim();
    if (key === '') return undefined;
    map.set(key, entry.slice(equals + 1).trim());
  }
  return map;
}

function entriesOf(text: string): string[] {
  if (text === '') return [];
  const lastIndex = text.trimEnd().length - 1;
  const entries = [''];
  for (const { 0: piece, 1: escaped, index } of text.matchAll(/\\(.)|[^\\,]+|./gs)) {
    // A comma at the very end stays in the last value.
    if (piece === ',' && index < lastIndex) entries.push('');
    else entries[entries.length - 1] += escaped ?? piece;
  }
  return entries;
}

/** The text that `mapOf` reads as these entries. */
export function mapText(entries: readonly { readonly key?: string; readonly value?: string }[]): string {
  return entries.map(({ key, value = '' }) => `${key}=${value}`.replace(/[\\,]/g, '\\$&')).join(',');
}
