import * as security from '#imports/security.istio.io';
import { JwtOptions } from './authorization-props';
import { checkFilled, urlPath } from './formats';
import { GuardedOperation } from './token-policy';
import { boolean, matching, struct } from '../../common/formats';
import { Data } from '../../common/objects';
import { Format, Problems } from '../../common/problems';

const claim = matching(/^[!-)+-~]+$/, 'a claim to match: use printable ASCII with no space and no "*"', 2048);
const httpsUrl = matching(/^https:\/\/[A-Za-z0-9.-]+(:\d{1,5})?(\/[!-~]*)?$/, 'an https:// address with no login in it', 2048);
const openPath: Format = (value) => (value === '/' ? 'would open everything; list narrower paths, or remove jwt' : urlPath(value));

export function checkJwt(problems: Problems, jwt: JwtOptions | undefined, hasCors: boolean): void {
  if (jwt == null || !problems.check('jwt', jwt, struct)) return;
  if (problems.require('jwt.issuer', jwt.issuer, claim) && jwt.jwksUri == null) {
    problems.check('jwt.issuer', jwt.issuer, (issuer) => httpsUrl(issuer)?.concat(', so its keys cannot be discovered; set jwt.jwksUri'));
  }
  problems.check('jwt.jwksUri', jwt.jwksUri, httpsUrl);
  if (jwt.audiences == null) problems.add('jwt.audiences is required');
  checkFilled(problems, 'jwt.audiences', jwt.audiences, claim);
  problems.checkEach('jwt.openPaths', jwt.openPaths, openPath);
  for (const flag of ['openPreflight', 'forwardToken', 'requireInMesh'] as const) problems.check(`jwt.${flag}`, jwt[flag], boolean);
  if (hasCors) problems.ignored({ 'jwt.openPreflight': jwt.openPreflight || undefined }, 'with cors the gateway answers preflights itself');
}

/** Refuses a token that is not valid. A request without one passes, which `tokenDemands` mends. */
export function requestAuthentication(jwt: JwtOptions, matchLabels: Record<string, string> | undefined): Data {
  const manifest = security.RequestAuthentication.manifest({
    spec: {
      selector: { matchLabels },
      jwtRules: [{ issuer: jwt.issuer, audiences: jwt.audiences, forwardOriginalToken: jwt.forwardToken ?? true }],
    },
  });
  // The CRD has two spellings of this field, and the generated type writes the one that Istio does not document.
  manifest.spec.jwtRules[0].jwksUri = jwt.jwksUri;
  return manifest;
}

/** The requests to one workload that must carry a token. */
export interface Guarded {
  readonly gatewayPrincipal: string;
  readonly hosts: readonly string[];
  readonly operations: readonly GuardedOperation[];
}

/** The rules of a DENY policy, which no ALLOW policy can undo. */
export function tokenDemands(jwt: JwtOptions, { gatewayPrincipal, hosts, operations }: Guarded): security.AuthorizationPolicySpecRules[] {
  const principals = jwt.requireInMesh ? undefined : [gatewayPrincipal];
  // The gateway ignores a port in the Host header, and a policy does not. No pattern has a wildcard and any port, so
  // a wildcard guards every host.
  const everyHost = jwt.requireInMesh || hosts.some((host) => host.startsWith('*'));
  const guardedHosts = everyHost ? undefined : hosts.flatMap((host) => [host, `${host}:*`]);
  const entries = operations.map((operation) => ({ operation: { hosts: guardedHosts, ...operation } }));
  // Istio refuses an empty operation, so a rule for every request has none.
  const guardsEverything = entries.some(({ operation }) => !Object.values(operation).some(Boolean));
  const to = guardsEverything ? undefined : entries;
  // The workload accepts the tokens of all its RequestAuthentications, so issuer and audience are demanded again.
  return [
    { from: [{ source: { principals, notRequestPrincipals: [`${jwt.issuer}/*`] } }], to },
    { from: principals && [{ source: { principals } }], to, when: [{ key: 'request.auth.audiences', notValues: jwt.audiences }] },
  ];
}
