import { JsonPatch } from 'cdk8s';
import { ambient, API, from, GET, JWT, principal, ref, SIDECAR, targets, WAYPOINT } from './fixture';
import * as k8s from '../../../src/k8s';
import { addObject, errorOf } from '../../helpers';
import { HTTP } from '../workload/fixture';

const finding = (id: string, path: string, text: string) => expect.stringMatching(new RegExp(`^${id} \\[platform/${path}\\] .*${text}`));
const ownPolicy = (chart: any, spec: object, name = 'own', namespace = 'shop') =>
  addObject(chart, 'security.istio.io/v1', 'AuthorizationPolicy', name, { namespace, spec });
const selector = { matchLabels: { app: 'api' } };

describe('a caller with a sidecar', () => {
  const mixed = () => ambient({ jobs: { dataPlane: SIDECAR } });

  test('cannot be held to methods or paths', () => {
    const { named, findings } = mixed();
    named('jobs/report').allowTo(API, { methods: [GET] });
    expect(findings()).toContainEqual(finding('caller-skips-waypoint', 'report-access', 'jobs/report .* move jobs to ambient mode first'));
  });

  test.each(['cluster.local/ns/jobs/sa/report', 'cluster.local/ns/jobs/sa/*'])('cannot be asked for a token: %s', (caller) => {
    const { entrypoint, findings } = mixed();
    entrypoint({ jwt: { ...JWT, requireInMesh: true }, authorizationPolicy: { extraPrincipals: [caller] } });
    expect(findings()).toContainEqual(finding('caller-skips-waypoint', 'entry', 'the pods will refuse it'));
  });

  test('that nobody lists is named by its namespace', () => {
    const { entrypoint, findings } = mixed();
    entrypoint({ jwt: { ...JWT, requireInMesh: true }, authorizationPolicy: { enabled: false } });
    expect(findings()).toEqual([finding('caller-skips-waypoint', 'entry', 'callers in jobs go around')]);
  });

  test('that needs no token is admitted directly, with a warning', () => {
    const { entrypoint, named, findings, output } = mixed();
    entrypoint({ jwt: JWT }).allowFrom(named('jobs/report'));
    expect(findings()).toEqual([finding('caller-skips-token-check', 'entry', 'reaches the workload unchecked')]);
    expect(output().policy('entry').rules).toEqual([{ from: from(WAYPOINT) }, { from: from(principal('jobs/report')) }]);
  });

  test('may call a TCP port, beside tokens and a caller that has limits', () => {
    const { entrypoint, named, findings } = mixed();
    entrypoint({ jwt: { ...JWT, requireInMesh: true } });
    named('shop/web').allowTo(API, { methods: [GET] });
    named('jobs/report').allowTo(k8s.Peer.service('shop', 'api', 5432));
    expect(findings()).toEqual([]);
  });
});

describe('a Service that the app does not write', () => {
  const elsewhere = { jwt: JWT, serviceRef: ref('chart'), workloadSelector: { app: 'chart' } };

  test('has to be labelled by the user, who says so; until then its pods refuse the gateway', () => {
    const { entrypoint, findings, output } = ambient();
    const entry = entrypoint(elsewhere);
    expect(findings()).toEqual([finding('waypoint-not-used', 'entry', 'give it Waypoint.LABELS')]);
    k8s.Findings.of(entry).acknowledge('waypoint-not-used', 'the chart labels it');
    const { policy, get } = output();
    expect(get('RequestAuthentication').spec.targetRefs).toEqual(targets('chart'));
    expect(policy('entry').rules).toEqual([{ from: from(WAYPOINT) }]);
  });

  test("is served by labels on its namespace, from which the app's Services without a policy are kept", () => {
    const { entrypoint, deploy, findings, output } = ambient({ shop: { labels: k8s.Waypoint.LABELS } });
    entrypoint(elsewhere);
    deploy('shop/plain', [HTTP]);
    entrypoint({ serviceRef: ref('plain') }, 'plain');
    expect(findings()).toEqual([]);
    const { labelsOf, policy } = output();
    expect(labelsOf('api')).toEqual({ 'istio.io/use-waypoint': 'none' });
    expect(policy('plain.keelson-waypoint').targetRefs).toEqual(targets('plain'));
    expect(policy('plain').rules[0]).toEqual({ from: from(WAYPOINT) });
  });
});

describe('labels of the user', () => {
  test.each([{ 'istio.io/use-waypoint': 'none' }, { 'istio.io/use-waypoint': 'other' }, { 'istio.io/ingress-use-waypoint': 'false' }])(
    'that keep a Service from the waypoint are refused: %j',
    (labels) => {
      const { entrypoint, service, findings } = ambient();
      service('front', {}, labels);
      entrypoint({ jwt: JWT, serviceRef: ref('front') });
      expect(findings()).toContainEqual(finding('waypoint-not-used', 'entry', `has the label ${Object.keys(labels)[0]}=`));
    },
  );

  test('that name another waypoint are refused at layer 4 too', () => {
    const { entrypoint, findings } = ambient({ shop: { labels: { 'istio.io/use-waypoint': 'other' } } });
    entrypoint();
    expect(findings()).toContainEqual(finding('waypoint-not-used', 'entry', 'uses the waypoint other'));
  });

  test("put a Service behind Keelson's waypoint, which needs to know its callers", () => {
    const { chart, mesh, named, service, findings, output } = ambient();
    new k8s.Waypoint(chart, 'waypoint', { mesh, namespace: 'shop' });
    service('grpc', {}, k8s.Waypoint.LABELS);
    expect(findings()).toContainEqual(finding('waypoint-admits-nobody', 'waypoint', 'shop/grpc'));
    named('shop/web').allowTo(k8s.Peer.service('shop', 'grpc'));
    expect(findings()).toEqual([]);
    expect(output().policy('shop.web.to.grpc.keelson-waypoint').targetRefs).toEqual(targets('grpc'));
  });
});

describe("a policy of the user's at the pods", () => {
  const rules = [{ from: [{ source: { namespaces: ['jobs'] } }] }];

  test.each([
    ['DENY', 'shop', { selector }, 'could get in'],
    ['DENY', 'shop', {}, 'could get in'],
    ['DENY', 'istio-system', {}, 'could get in'],
    ['ALLOW', 'shop', { selector }, 'would be refused'],
  ])('is refused until the waypoint has it too: %s in %s with %j', (action, namespace, scope, effect) => {
    const { chart, entrypoint, findings } = ambient();
    entrypoint({ jwt: JWT });
    ownPolicy(chart, { ...scope, action, rules }, 'own', namespace);
    expect(findings()).toContainEqual(finding('policy-behind-waypoint', 'entry', effect));
    ownPolicy(chart, { targetRefs: targets('api'), action, rules }, 'repeated');
    expect(findings().join()).not.toContain('policy-behind-waypoint');
  });

  describe('and its counterpart at the waypoint', () => {
    const fromAll = (...namespaces: string[]) => ({ from: [{ source: { namespaces } }] });
    const to = (operation: object) => ({ to: [{ operation }] });
    const unless = (...notNamespaces: string[]) => ({ from: [{ source: { notNamespaces } }] });
    const jobs = fromAll('jobs');
    const by = (source: object) => ({ from: [{ source }] });
    const blocks = (...ipBlocks: string[]) => by({ ipBlocks });
    const outside = (...notIpBlocks: string[]) => by({ notIpBlocks });
    const client = (...values: string[]) => ({ ...jobs, when: [{ key: 'remote.ip', values }] });
    const jobsTo = (operation: object) => ({ ...jobs, ...to(operation) });

    test.each([
      ['names another caller', [jobs], [fromAll('batch')], 0],
      ['lacks a rule', [jobs, fromAll('batch')], [jobs], 1],
      ['lacks one of the callers', [fromAll('jobs', 'batch')], [jobs], 0],
      ['has no rules', [jobs], [], 0],
      ['is about fewer requests', [jobs], [{ ...jobs, ...to({ methods: ['POST'] }) }], 0],
      ["keeps the container's port", [{ ...jobs, ...to({ ports: ['8080'] }) }], [{ ...jobs, ...to({ ports: ['8080'] }) }], 0],
      ['exempts more callers', [unless('shop')], [unless('shop', 'jobs')], 0],
      ["has the Service's port", [{ ...jobs, ...to({ ports: ['8080'] }) }], [{ ...jobs, ...to({ ports: ['80'] }) }], undefined],
      ['has more callers', [jobs], [fromAll('batch', 'jobs')], undefined],
      ['has a wildcard', [jobs], [fromAll('job*')], undefined],
      ['has a rule for each caller', [fromAll('jobs', 'batch')], [fromAll('batch'), jobs], undefined],
      ['exempts fewer callers', [unless('shop', 'jobs')], [unless('shop')], undefined],
      ['has a wider block', [blocks('10.1.0.0/16', '10.2.3.4')], [blocks('10.0.0.0/8')], undefined],
      ['has a wider IPv6 block', [blocks('fd00:1::/32')], [blocks('FD00::/8')], undefined],
      ['has both halves of the block', [blocks('10.0.0.0/8')], [blocks('10.128.0.0/9', '10.0.0.0/9')], undefined],
      ['has a wider block in when', [client('192.0.2.7')], [client('192.0.2.0/24')], undefined],
      ['exempts a narrower block', [outside('10.0.0.0/8')], [outside('10.1.0.0/16')], undefined],
      ['exempts only other addresses', [blocks('192.0.2.0/24')], [outside('10.0.0.0/8')], undefined],
      ['has a narrower block', [blocks('10.0.0.0/8')], [blocks('10.1.0.0/16')], 0],
      ['has every address of the other family', [blocks('fd00::/8')], [blocks('0.0.0.0/0')], 0],
      ['exempts a wider block', [outside('10.1.0.0/16')], [outside('10.0.0.0/8')], 0],
      ['exempts part of the block', [blocks('10.0.0.0/8')], [outside('10.1.0.0/16')], 0],
      ['has a block that cannot be read', [blocks('10.0.0.0/8')], [blocks('${OFFICE}')], 0],
      ["has the principal's namespace", [by({ principals: [principal('jobs/report')] })], [jobs], undefined],
      ['has the namespace of one principal of two', [by({ principals: [principal('jobs/report'), principal('shop/web')] })], [jobs], 0],
      ['has the host in another case', [jobsTo({ hosts: ['API.shop'] })], [jobsTo({ hosts: ['api.*'] })], undefined],
      ['has a template for the path', [jobsTo({ paths: ['/a/b'] })], [jobsTo({ paths: ['/a/{*}'] })], undefined],
      ['has a template for part of the paths', [jobsTo({ paths: ['/a/*'] })], [jobsTo({ paths: ['/a/{*}'] })], 0],
    ])('which %s', (_, atPods, atWaypoint, lostRule) => {
      const { chart, entrypoint, findings } = ambient();
      entrypoint({ jwt: JWT });
      ownPolicy(chart, { selector, action: 'DENY', rules: atPods });
      ownPolicy(chart, { targetRefs: targets('api'), action: 'DENY', rules: atWaypoint }, 'repeated');
      const found = findings().filter((one) => one.startsWith('policy-behind-waypoint'));
      expect(found).toEqual(lostRule === undefined ? [] : [expect.stringContaining(`repeat spec.rules[${lostRule}]`)]);
    });
  });

  test.each([
    ['is about a port that no Service has', { selector, rules: [{ ...rules[0], to: [{ operation: { ports: ['9100'] } }] }] }],
    ['refuses a port to everyone', { selector, action: 'DENY', rules: [{ to: [{ operation: { ports: ['5432'] } }] }] }],
    ['admits nobody', {}],
    ['selects other pods', { selector: { matchLabels: { app: 'web' } }, rules }],
  ])('is fine if it %s', (_, spec) => {
    const { chart, entrypoint, findings } = ambient();
    entrypoint({ jwt: JWT });
    ownPolicy(chart, spec);
    expect(findings()).toEqual([]);
  });
});

describe('what no waypoint can enforce is fatal:', () => {
  const refuses = (text: string, build: (platform: ReturnType<typeof ambient>) => void) => {
    const platform = ambient();
    build(platform);
    k8s.Findings.of(platform.app).acknowledge('waypoint-cannot-enforce', 'in vain');
    expect(errorOf(() => platform.app.synth())).toContain(text);
  };

  test('a headless Service', () => {
    refuses('shop/peers is headless', ({ service, named }) => {
      service('peers', { clusterIP: 'None' });
      named('shop/web').allowTo(k8s.Peer.service('shop', 'peers'), { methods: [GET] });
    });
    refuses('shop/peers is headless', ({ service, entrypoint }) => {
      service('peers', { clusterIP: 'None' });
      entrypoint({ jwt: JWT });
      entrypoint({ serviceRef: ref('peers') }, 'other');
    });
  });

  test('a token on a TCP port', () => {
    refuses('port 5432 of the Service shop/api is plain TCP', ({ entrypoint }) => entrypoint({ jwt: JWT, serviceRef: ref('api', 5432) }));
  });

  test("a policy for only some of a Service's pods", () => {
    refuses('only a part of the pods behind the Service shop/front', ({ deploy, service, entrypoint }) => {
      for (const name of ['a', 'b']) deploy(`shop/${name}`, [], { labels: { tier: 'front' } });
      service('front', { selector: { tier: 'front' } });
      entrypoint({ jwt: JWT, serviceRef: ref('front'), workloadSelector: { app: 'a' } });
    });
  });

  test('one port number with two meanings', () => {
    refuses('port 80 of the Service shop/swapped leads to another container port', ({ service, named }) => {
      service('swapped', {
        ports: [
          { ...HTTP, targetPort: 9000 },
          { name: 'http-main', port: 81, targetPort: 8080 },
        ],
      });
      named('shop/web').allowTo(API, { methods: [GET] });
    });
  });

  test('more Services than a policy can name', () => {
    refuses('more than 16 Services', ({ service, entrypoint }) => {
      for (let index = 0; index < 16; index++) service(`alias-${index}`);
      entrypoint({ jwt: JWT });
    });
  });

  test("a condition on the container's port", () => {
    refuses('condition on destination.port', ({ entrypoint }) => {
      const when = [{ key: 'destination.port', values: ['8080'] }];
      entrypoint({ jwt: JWT }).jwtPolicy!.addJsonPatch(JsonPatch.add('/spec/rules/0/when', when));
    });
  });

  test("another object with the waypoint's name, or pods with its account", () => {
    refuses('uses the name keelson-waypoint', ({ service, entrypoint }) => {
      service('keelson-waypoint', { selector: { app: 'web' } });
      entrypoint({ jwt: JWT });
    });
    refuses('shop/impostor uses the name keelson-waypoint', ({ deploy, entrypoint }) => {
      deploy('shop/impostor', [], { pod: { serviceAccountName: 'keelson-waypoint' } });
      entrypoint({ jwt: JWT });
    });
  });
});

test('mtls cannot be DISABLE for ambient pods, and can beside them', () => {
  const props = { mtls: k8s.MtlsMode.DISABLE, authorizationPolicy: { enabled: false } };
  const [inAmbient, beside] = [ambient(), ambient({ shop: { dataPlane: SIDECAR } })];
  for (const { entrypoint } of [inAmbient, beside]) entrypoint(props);
  expect(inAmbient.findings()).toEqual([finding('invalid-construct', 'entry', 'use PERMISSIVE')]);
  expect(beside.findings().join()).not.toContain('use PERMISSIVE');
});
