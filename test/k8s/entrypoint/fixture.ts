import { errorOf, meshedApp, synth } from '../../helpers';

export const GATEWAY_PRINCIPAL = 'cluster.local/ns/istio-ingress/sa/istio-ingressgateway';

/** A Service that is defined elsewhere, with pods that are labelled after it. */
export const to = (name: string, namespace = 'production', port = 80) => ({
  serviceRef: { namespace, name, port },
  workloadSelector: { app: name },
});

/** The repository of an app with one entrypoint, `api`. */
export function output(props: any = {}) {
  const { app, entrypoint } = meshedApp();
  entrypoint('api', props);
  return synth(app);
}

export const refusal = (props: any) => errorOf(() => output(props));
export const albOf = (ingress: any) =>
  Object.fromEntries(Object.entries(ingress.metadata.annotations).map(([key, value]) => [key.split('/')[1], value]));
export const placed = (manifests: any[]) => manifests.map(({ metadata }) => `${metadata.namespace}/${metadata.name}`).sort();

export interface Request {
  readonly path: string;
  readonly method?: string;
  readonly headers?: Record<string, string>;
}

function matches(rule: any, value: string | undefined) {
  if (!rule) return true;
  if (value === undefined) return false;
  if (rule.regex) return new RegExp(`^(?:${rule.regex})$`).test(value);
  return rule.prefix ? value.startsWith(rule.prefix) : value === rule.exact;
}

/** Reads a VirtualService as Envoy would: the first match wins, and a prefix is one of characters. */
export function forward(virtualService: any, { path, method = 'GET', headers = {} }: Request) {
  const { route, rewrite } = virtualService.spec.http.find(({ match = [{}] }: any) =>
    match.some(
      (rule: any) =>
        matches(rule.uri, path) &&
        matches(rule.method, method) &&
        Object.entries(rule.headers ?? {}).every(([name, value]) => matches(value, headers[name])),
    ),
  );
  const byRegex = rewrite?.uriRegexRewrite;
  return {
    service: route[0].destination.host.split('.')[0],
    servicePort: route[0].destination.port.number,
    path: byRegex ? path.replace(new RegExp(byRegex.match, 'g'), () => byRegex.rewrite) : (rewrite?.uri ?? path),
  };
}

export interface Call extends Request {
  readonly principal?: string;
  readonly host?: string;
  /** The container's. */
  readonly port?: number;
  readonly token?: { iss: string; aud: string };
}

/** Reads a DENY policy as a sidecar would, for a call whose token, if it has one, is valid. */
export function denies(policy: any, { path, method = 'GET', principal = GATEWAY_PRINCIPAL, host = 'api.example.com', port, token }: Call) {
  const among = (patterns: string[], value?: string) =>
    value !== undefined && patterns.some((pattern) => (pattern.endsWith('*') ? value.startsWith(pattern.slice(0, -1)) : value === pattern));
  expect(policy.spec.action).toBe('DENY');
  return policy.spec.rules.some((rule: any) => {
    const { principals = ['*'], notRequestPrincipals = [] } = rule.from?.[0].source ?? {};
    const operations = rule.to?.map(({ operation }: any) => operation) ?? [{}];
    return (
      among(principals, principal) &&
      !among(notRequestPrincipals, token && `${token.iss}/someone`) &&
      operations.some(
        ({ hosts = ['*'], ports = ['*'], paths = ['*'], notPaths = [], methods = ['*'], notMethods = [] }: any) =>
          among(hosts, host) &&
          among(ports, String(port)) &&
          among(paths, path) &&
          !among(notPaths, path) &&
          among(methods, method) &&
          !among(notMethods, method),
      ) &&
      !among(rule.when?.[0].notValues ?? [], token?.aud)
    );
  });
}
