import * as networking from '#imports/networking.istio.io';
import { checkFilled, protoDuration } from './formats';
import { CorsOptions, HttpMethod } from './route-props';
import { boolean, matching, oneOf, struct } from '../../common/formats';
import { Problems } from '../../common/problems';
import { escapeRegex } from '../../common/re2';
import { seconds } from '../core';

/** Browsers leave a default port out of the Origin header. */
const origin = matching(
  /^(\*|(?!https:.*:443$|http:.*:80$)[a-z][a-z0-9+.-]*:\/\/(\*\.)?[a-z0-9-]+(\.[a-z0-9-]+)*(:\d{1,5})?)$/,
  'an origin as browsers send it, such as https://app.example.com: use lower case, with no path, last slash or default port',
);
const headerName = matching(/^[A-Za-z0-9][\w-]*$/, 'the name of one header');

/** No browser keeps a preflight for longer than a day. */
const MAX_AGE_SECONDS = 86_400;

export function checkCors(problems: Problems, cors: CorsOptions | undefined): void {
  if (cors == null || !problems.check('cors', cors, struct)) return;
  if (cors.allowOrigins == null) problems.add('cors.allowOrigins is required');
  if (checkFilled(problems, 'cors.allowOrigins', cors.allowOrigins, origin) && cors.allowCredentials && cors.allowOrigins?.includes('*')) {
    problems.add('cors.allowOrigins has "*" with allowCredentials, so any site could act as a signed-in user; list the origins');
  }
  checkFilled(problems, 'cors.allowMethods', cors.allowMethods, oneOf(HttpMethod));
  problems.checkEach('cors.allowHeaders', cors.allowHeaders, headerName);
  problems.checkEach('cors.exposeHeaders', cors.exposeHeaders, headerName);
  problems.check('cors.allowCredentials', cors.allowCredentials, boolean);
  problems.check('cors.maxAge', cors.maxAge, seconds(1, MAX_AGE_SECONDS));
}

function originMatch(allowed: string): networking.VirtualServiceSpecHttpCorsPolicyAllowOrigins {
  if (allowed === '*') return { regex: '.*' };
  return allowed.includes('*') ? { regex: allowed.split('*').map(escapeRegex).join('[a-z0-9.-]+') } : { exact: allowed };
}

export function corsPolicy(cors: CorsOptions, needsToken: boolean): networking.VirtualServiceSpecHttpCorsPolicy {
  const headers = new Set([
    ...(cors.allowHeaders ?? ['content-type']).map((name) => name.toLowerCase()),
    ...(needsToken ? ['authorization'] : []),
  ]);
  return {
    allowOrigins: cors.allowOrigins.map(originMatch),
    allowMethods: cors.allowMethods ?? ['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE'],
    allowHeaders: headers.size > 0 ? [...headers] : undefined,
    exposeHeaders: cors.exposeHeaders,
    allowCredentials: cors.allowCredentials,
    maxAge: protoDuration(cors.maxAge),
    // Otherwise the workload would answer for the origins that are not listed.
    unmatchedPreflights: networking.VirtualServiceSpecHttpCorsPolicyUnmatchedPreflights.IGNORE,
  };
}
