// A mesh with a trust domain of its own.
import { ISSUER, VALID } from './jwt';
import { authorizationPolicy, selecting } from './objects';
import { API, AT, HOST, REPORT, WEB } from './platform';
import { call, reaches, Scenario, stopped } from './scenario';

const mesh = { trustDomain: 'corp.example' };

const PRINCIPALS = [
  ...['cluster.local/ns/jobs/sa/report', 'cluster.local/ns/jobs/sa/*', 'cluster.local/ns/jobs/*', 'cluster.local/*'],
  ...['corp.example/ns/jobs/sa/report', 'corp.example/ns/jobs/*', '*/ns/jobs/sa/report', 'other.example/ns/jobs/sa/report'],
  'spiffe://corp.example/ns/jobs/sa/report',
];

export const TRUST_DOMAINS: Scenario[] = [
  {
    name: 'trust-domain-entrypoint',
    about: "In an entrypoint's principals, cluster.local stands for the mesh's trust domain",
    mesh,
    build({ entrypoint, web, report }) {
      const jwt = { issuer: ISSUER, audiences: ['api'] };
      entrypoint({ jwt, authorizationPolicy: { extraPrincipals: ['cluster.local/ns/production/*'] } });
      entrypoint({ host: 'shop.example.internal', service: web.service }, 'shop').allowFrom(report.deployment);
    },
    calls: [
      call(`http://${HOST}/`, VALID, reaches(AT.api, '/', { principal: 'corp.example/ns/istio-ingress/sa/istio-ingressgateway' })),
      call(`http://${HOST}/`, {}, stopped(403)),
      call('http://api/', { from: WEB }, reaches(AT.api, '/', { principal: 'corp.example/ns/production/sa/web' })),
      call('http://api.production/', { from: REPORT }, stopped(403)),
      call('http://web.production/', { from: REPORT }, reaches(AT.web, '/')),
      call('http://web/', { from: API }, stopped(403)),
    ],
  },
  {
    name: 'trust-domain-principals',
    about: 'Which ways to write a principal match under another trust domain',
    mesh,
    plain: [
      authorizationPolicy(API, {
        ...selecting('api'),
        rules: PRINCIPALS.map((principal, index) => ({
          from: [{ source: { principals: [principal] } }],
          to: [{ operation: { paths: [`/${index}`] } }],
        })),
      }),
    ],
    calls: PRINCIPALS.map((_, index) => call(`http://api.production/${index}`, { from: REPORT })),
  },
];
