// Routes that the gateway answers itself.
import { AT, HOST } from './platform';
import { call, reaches, Scenario, stopped } from './scenario';

/** Some server takes each of these for `/actuator` or a path below it. */
const CLOSED = [
  ...['/actuator', '/actuator/', '/actuator/env', '/actuator?a=b', '/Actuator/env', '//actuator', '/%61ctuator/env', '/./actuator'],
  ...['/actuator;a=b/env', '/;a/actuator', '/x/../actuator', '/x/%2e%2e/actuator', '/x/..;/actuator', '/x/..%2Factuator', '/.;/actuator'],
  ...['/actuator%2Fenv', '/actuator%2fenv', '/%2Factuator', '/actuator%5Cenv', '/actuator\\env', '/x%2F..%2Factuator'],
];
const OPEN = ['/', '/actuators', '/x/actuator', '/x?next=/actuator', '/debug/vars/more'];

const CERTIFICATE = 'arn:aws:acm:eu-west-1:111122223333:certificate/11111111-2222-3333-4444-555555555555';
const movedTo = (status: number, location: string) => stopped(status, { headers: { location } });

export const ANSWERS: Scenario[] = [
  {
    name: 'routes-fixed-response',
    about: 'fixedResponse closes a path however it is spelt, and leaves its neighbours open',
    build({ entrypoint }) {
      const routes = [
        { pathPrefix: '/actuator', fixedResponse: { status: 404 } },
        { path: '/debug/vars', fixedResponse: { status: 403, body: 'closed' } },
        { path: '/robots.txt', fixedResponse: { status: 200, body: 'User-agent: *' } },
      ];
      entrypoint({ routes });
    },
    calls: [
      ...CLOSED.map((path) => call(`http://${HOST}${path}`, {}, stopped(404))),
      ...['/debug/vars', '/debug//vars/', '/DEBUG;a/vars;b'].map((path) =>
        call(`POST http://${HOST}${path}`, {}, stopped(403, { body: 'closed' })),
      ),
      call(`http://${HOST}/robots.txt`, {}, stopped(200, { body: 'User-agent: *' })),
      ...OPEN.map((path) => call(`http://${HOST}${path}`, {}, reaches(AT.api, path))),
    ],
  },
  {
    name: 'routes-redirect',
    about: 'redirect to a path or a host keeps the query, and the scheme with which the client came to the load balancer',
    build({ entrypoint }) {
      const routes = [
        { path: '/old', redirect: { path: '/new' } },
        { pathPrefix: '/blog', redirect: { host: 'blog.example.org', status: 308 } },
        { pathPrefix: '/help', redirect: { host: 'docs.example.org', path: '/start', status: 301 } },
      ];
      entrypoint({ routes, alb: { certificateArn: CERTIFICATE } });
      entrypoint({ routes, host: 'plain.example.internal' }, 'plain');
    },
    calls: [
      call(`https://${HOST}/old`, {}, movedTo(302, `https://${HOST}/new`)),
      call(`https://${HOST}/old?a=b`, {}, movedTo(302, `https://${HOST}/new?a=b`)),
      call(`POST https://${HOST}/blog/1?a=b`, {}, movedTo(308, 'https://blog.example.org/blog/1?a=b')),
      call(`https://${HOST}/help/me`, {}, movedTo(301, 'https://docs.example.org/start')),
      call(`https://${HOST}/new`, {}, reaches(AT.api, '/new')),
      call('http://plain.example.internal/old', {}, movedTo(302, 'http://plain.example.internal/new')),
    ],
  },
];
