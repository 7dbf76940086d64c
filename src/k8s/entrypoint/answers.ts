// Routes that the gateway answers itself.
import * as networking from '#imports/networking.istio.io';
import { urlPath } from './formats';
import { Match } from './match';
import { RouteOptions } from './route-props';
import { integer, matching, struct } from '../../common/formats';
import { host } from '../../common/names';
import { Format, Problems } from '../../common/problems';

/** Envoy refuses the gateway's whole route table for a longer body. */
const MAX_BODY_BYTES = 4096;
const REDIRECT_STATUSES = [301, 302, 303, 307, 308];

export type Answer = Pick<networking.VirtualServiceSpecHttp, 'directResponse' | 'redirect'>;

const body: Format = (value) => {
  if (typeof value !== 'string') return 'is not a string';
  return Buffer.byteLength(value) > MAX_BODY_BYTES ? `is longer than the ${MAX_BODY_BYTES} bytes that a gateway takes` : undefined;
};
const oneHost: Format = (value) => host(value) ?? matching(/^[^*]+$/, 'one host; leave out the wildcard')(value);
const redirectStatus: Format = (value) => (REDIRECT_STATUSES.includes(value) ? undefined : `is not one of ${REDIRECT_STATUSES.join(', ')}`);
const fixedStatus: Format = (value) => (REDIRECT_STATUSES.includes(value) ? 'needs a location; use redirect' : integer(200, 599)(value));

/** What the gateway answers, or nothing for a route that forwards. */
export function answerOf(route: RouteOptions, match: Match | undefined, problems: Problems): Answer | undefined {
  const { fixedResponse, redirect } = route;
  if (fixedResponse == null && redirect == null) return undefined;
  if (fixedResponse != null && redirect != null) problems.add('give only one of fixedResponse and redirect');

  const { service, serviceRef, port, workload, workloadSelector, canaries, timeout, retries, rewritePath } = route;
  const forwarding = { service, serviceRef, port, workload, workloadSelector, canaries, timeout, retries, rewritePath };
  problems.ignored(forwarding, 'the gateway answers this route itself');
  return fixedResponse == null ? redirectOf(route, match, problems) : fixedResponseOf(route, problems);
}

function fixedResponseOf({ fixedResponse }: RouteOptions, problems: Problems): Answer {
  if (!problems.check('fixedResponse', fixedResponse, struct)) return {};
  const { status, body: text } = fixedResponse!;
  problems.require('fixedResponse.status', status, fixedStatus);
  problems.check('fixedResponse.body', text, body);
  return { directResponse: { status, body: text ? { string: text } : undefined } };
}

function redirectOf({ redirect }: RouteOptions, match: Match | undefined, problems: Problems): Answer {
  if (!problems.check('redirect', redirect, struct)) return {};
  const { path, host: authority, status } = redirect!;
  const isUsable = problems.check('redirect.path', path, urlPath);
  problems.check('redirect.host', authority, oneHost);
  problems.check('redirect.status', status, redirectStatus);

  if (path == null && authority == null) problems.add('redirect leads nowhere else; set its path or its host');
  if (isUsable && path != null && authority == null && match?.gets(path, 'GET', [])) {
    problems.add(`redirect.path ${path} is matched by this route too, so a browser would go round in a circle; narrow the route`);
  }
  return { redirect: { uri: path ?? undefined, authority: authority ?? undefined, redirectCode: status ?? 302 } };
}

/** Whether an answer is there to keep clients from a path. */
export function isRefusal({ directResponse }: Answer): boolean {
  return directResponse !== undefined && directResponse.status >= 400;
}
