import { matching } from './formats';
import { Format, Problems } from './problems';

const LABEL = '[a-z0-9]([-a-z0-9]*[a-z0-9])?';
const LABEL_PATTERN = new RegExp(`^${LABEL}$`);
const LABEL_RULE = 'lower-case letters, digits and "-", with a letter or digit at each end';
const QUALIFIED = /^[A-Za-z0-9]([-\w.]*[A-Za-z0-9])?$/;

export const dnsLabel: Format = matching(LABEL_PATTERN, `a legal name: use ${LABEL_RULE}`, 63);

export const dnsSubdomain: Format = matching(
  new RegExp(`^${LABEL}(\\.${LABEL})*$`),
  `a legal name: use ${LABEL_RULE}, or several joined by "."`,
  253,
);

/** Unlike most names, a Service's must start with a letter. */
export const serviceName: Format = matching(
  /^[a-z]([-a-z0-9]*[a-z0-9])?$/,
  `a legal Service name: start with a letter and use ${LABEL_RULE}`,
  63,
);

export const releaseName: Format = matching(new RegExp(`^${LABEL}(\\.${LABEL})*$`), `a legal Helm release name: use ${LABEL_RULE}`, 53);

export const labelValue: Format = (value) =>
  value === ''
    ? undefined
    : matching(QUALIFIED, 'a legal label value: use letters, digits, "-", "_" and ".", with a letter or digit at each end', 63)(value);

/** The key of a label or of an annotation. */
export const labelKey: Format = (value) => {
  const parts = String(value).split('/');
  const name = parts[parts.length - 1];
  const legal = parts.length <= 2 && QUALIFIED.test(name) && name.length <= 63 && (parts.length === 1 || !dnsSubdomain(parts[0]));
  return legal ? undefined : 'is not a legal key: use a name of at most 63 letters, digits, "-", "_" and ".", after an optional "domain/"';
};

/** A key in the data of a Secret or a ConfigMap. */
export const dataKey: Format = matching(/^(?!\.$|\.\.)[-\w.]+$/, 'a legal data key: use letters, digits, "-", "_" and "."', 253);

/** A host as an Ingress rule takes it: exact, or with a leading `*.`. */
export const host: Format = (value) => {
  if (typeof value !== 'string') return 'is not a string';
  if (/[:/]/.test(value)) return 'is not a bare host name: leave out the scheme, port and path';
  if (/^[\d.]+$/.test(value)) return 'is an IP address; an Ingress takes only DNS names';
  if (value !== value.toLowerCase()) return 'has capital letters; write it in lower case';
  const labels = value.replace(/^\*\./, '').split('.');
  if (labels.some((label) => dnsLabel(label))) {
    return 'is not a DNS name such as api.example.com or *.example.com (no trailing dot, and "*" only as the first label)';
  }
  // These two are the load balancer's limits on a host condition, which are narrower than those of DNS.
  if (!/\.[a-z]+$/.test(value)) {
    return 'does not end in a dot and letters, which an ALB requires; use a full name such as api.example.internal';
  }
  return value.length > 128 ? `has ${value.length} characters; an ALB takes at most 128` : undefined;
};

/** A name comes from its prop, else from the construct id as typed: never from a hash of the path. */
export function nameFromPropOrId(problems: Problems, prop: string, given: string | undefined, id: string, format: Format): string {
  if (given != null) problems.check(prop, given, format);
  else problems.check('the construct id', id, (value) => format(value)?.concat(`; change the id or set ${prop}`));
  return given ?? id;
}

/** A custom kind as kubectl writes it. */
export const kindWithGroup: Format = matching(
  /^[A-Z][A-Za-z0-9]*(\.[a-z0-9-]+){2,}$/,
  'a kind as a manifest spells it, with its group, such as PodLogs.monitoring.grafana.com',
);
