import * as path from 'path';
import { Chart, Duration, JsonPatch, Lazy, Testing } from 'cdk8s';
import { effectsOf } from '../../../src/analysis/diff';
import { explain } from '../../../src/analysis/explain';
import * as k8s from '../../../src/k8s';
import { parseAddress } from '../../../src/model/request';
import { readInput } from '../../../src/sources/input';
import { reportOn } from '../../cli/run';
import { addObject, CERTIFICATE_ARN, errorOf, findingIds, synth, testApp } from '../../helpers';
import { changeBetween } from '../../recordings/flux';
import { platform, teamApp, teamFileOf } from '../team/helpers';
import { HTTP, toolsOf } from '../workload/fixture';

const HOST = 'track.example.com';

function addRoute(chart: Chart, workload: string, parentRef: object, hostnames?: string[]) {
  const [namespace, name] = workload.split('/');
  const spec = { parentRefs: [parentRef], hostnames, rules: [{ backendRefs: [{ name, port: 80 }] }] };
  return addObject(chart, 'gateway.networking.k8s.io/v1', 'HTTPRoute', name, { namespace, spec });
}

/** A mesh with the namespaces `shop` and `billing`, each with a workload `web`. */
function cluster({ defaultDeny = true, kubernetesVersion = '1.34' } = {}, meshProps: Partial<k8s.IstioFoundationProps> = {}) {
  const { app, chart } = testApp({ kubernetesVersion });
  const mesh = new k8s.IstioFoundation(chart, 'mesh', { version: '1.30.3', ...meshProps });
  new k8s.GatewayApiCrds(chart, 'crds', { version: '1.4.1' });
  const { deploy } = toolsOf(chart, mesh);
  for (const namespace of ['shop', 'billing']) {
    new k8s.HardenedNamespace(chart, namespace, { mesh, defaultDeny });
    deploy(`${namespace}/web`, [HTTP], {
      pod: { containers: [{ name: 'web', image: 'example/web:1.0.0', ports: [{ containerPort: 8080 }] }] },
    });
  }
  const gateway = (props: Partial<k8s.AlbMeshedGatewayProps> = {}, id = 'routes') =>
    new k8s.AlbMeshedGateway(chart, id, { mesh, hosts: [HOST], namespaces: ['shop'], ...props });
  const web = (namespace = 'shop') => new k8s.MeshedWorkload(chart, `${namespace}-web`, { mesh, namespace, name: 'web' });
  /** A route to the namespace's workload, which admits the gateway. */
  const serve = (front: k8s.AlbMeshedGateway, hostnames?: string[], namespace = 'shop') => {
    addRoute(chart, `${namespace}/web`, front.parentRef, hostnames);
    web(namespace).allowFromGateway(front);
  };
  const entrypoint = (host: string, more: Partial<k8s.AlbMeshedHttpEntrypointProps> = {}) =>
    new k8s.AlbMeshedHttpEntrypoint(chart, 'entry', { mesh, host, serviceRef: { namespace: 'billing', name: 'web', port: 80 }, ...more });
  return { app, chart, mesh, deploy, gateway, web, serve, entrypoint };
}

function outcomeOf(url: string, ...folders: string[]) {
  const { branches } = explain(readInput(folders, {}).snapshot, { ...parseAddress(url)!, method: 'GET', headers: {} });
  return branches.map(({ outcome }) => outcome).join();
}

describe('the Gateway', () => {
  test("names the ingress gateway's Service, and has a listener for each host that only its namespaces may use", () => {
    const { app, gateway, serve } = cluster();
    const front = gateway({ hosts: [HOST, '*.preview.example.com'], namespaces: ['shop', 'billing'] });
    serve(front);
    const { metadata, spec } = synth(app).get('Gateway');
    expect(front.parentRef).toEqual({ group: 'gateway.networking.k8s.io', kind: 'Gateway', namespace: 'istio-ingress', name: 'routes' });
    expect(metadata).toMatchObject({ namespace: 'istio-ingress', name: 'routes' });
    expect(spec.addresses).toEqual([{ type: 'Hostname', value: 'istio-ingressgateway.istio-ingress.svc.cluster.local' }]);
    expect(spec.listeners.map(({ name, hostname, port }: any) => [name, hostname, port])).toEqual([
      ['wildcard.preview.example.com', '*.preview.example.com', 80],
      [HOST, HOST, 80],
    ]);
    for (const { allowedRoutes } of spec.listeners) {
      expect(allowedRoutes.namespaces.selector.matchExpressions[0].values).toEqual(['billing', 'shop']);
    }
  });

  test.each<[string, Partial<k8s.IstioFoundationProps>, string | undefined]>([
    ['none', {}, undefined],
    ["the mesh's", { revision: '1-30' }, '1-30'],
    [
      "the ingress gateway's own",
      { revision: '1-30', additionalRevisions: [{ revision: '1-29', version: '1.29.6' }], ingressGateway: { revision: '1-29' } },
      '1-29',
    ],
  ])('has the revision of its proxies: %s', (_, meshProps, revision) => {
    const { gateway } = cluster({}, meshProps);
    expect(gateway().kubernetesGateway.metadata.getLabel('istio.io/rev')).toBe(revision);
  });

  test.each([
    ['1.28.10', ['gateway-revision-gap']],
    ['1.29.6', []],
  ])('when its proxies move to Istio %s, diff reports %j', (version, ids) => {
    const [before, after] = ['old', 'new'].map((revision) => {
      const planes = { version: '1.28.10', revision: 'old', additionalRevisions: [{ revision: 'new', version }] };
      const { app, gateway, serve } = cluster({}, { ...planes, ingressGateway: { revision } });
      serve(gateway());
      synth(app);
      return app.outdir;
    });
    expect(effectsOf(changeBetween(before, after), ['broken']).map(({ id }) => id)).toEqual(ids);
  });

  test("takes the chart's namespace, and a host that is known only at synth, in a plain App too", () => {
    const chart = new Chart(Testing.app(), 'shop', { namespace: 'shop' });
    const mesh = new k8s.IstioFoundation(chart, 'mesh', { version: '1.30.3' });
    const front = new k8s.AlbMeshedGateway(chart, 'routes', { mesh, hosts: [Lazy.any({ produce: () => HOST })] });
    expect(front.kubernetesGateway.toJson().spec.listeners).toMatchObject([{ name: HOST, hostname: HOST }]);
    expect(front.admissionPolicy!.toJson().spec.validations[0].expression).toBe('request.namespace in ["shop"]');
    expect(Testing.synth(chart).filter(({ kind }) => kind === 'Ingress')).toMatchObject([{ spec: { rules: [{ host: HOST }] } }]);
  });

  test('asks for its CRDs', () => {
    const { app, chart, gateway, serve } = cluster();
    serve(gateway());
    chart.node.tryRemoveChild('crds');
    expect(findingIds(app)).toEqual(['gateway-api-missing']);
  });

  test('has no admission policy on a cluster that is too old for one', () => {
    expect(cluster({ kubernetesVersion: '1.29' }).gateway().admissionPolicy).toBeUndefined();
  });

  test.each<[Partial<k8s.AlbMeshedGatewayProps>, string]>([
    [{ hosts: undefined }, 'hosts is required'],
    [{ hosts: [] }, 'hosts is empty'],
    [{ hosts: HOST as never }, 'is not a list'],
    [{ hosts: ['https://a.example.com'] }, 'is not a bare host name'],
    [{ hosts: [HOST, HOST] }, 'twice'],
    [{ hosts: ['*.example.com', 'wildcard.example.com'] }, "would share a listener's name"],
    [{ hosts: Array.from({ length: 65 }, (_, index) => `h${index}.example.com`) }, 'a Gateway holds 64'],
    [{ namespaces: undefined }, 'namespaces is required'],
    [{ namespaces: [] }, 'namespaces is empty'],
    [{ namespaces: ['Shop'] }, 'namespaces[0]'],
    [{ mesh: undefined }, 'mesh is required'],
    [{ scheme: k8s.AlbScheme.INTERNET_FACING }, 'needs TLS'],
    [{ protocol: k8s.BackendProtocol.WEBSOCKET }, 'set alb.idleTimeout'],
  ])('refuses %j', (props, message) => {
    expect(errorOf(() => cluster().gateway(props))).toContain(message);
  });
});

describe('the load balancer', () => {
  const PUBLIC = {
    scheme: k8s.AlbScheme.INTERNET_FACING,
    alb: { certificateArn: CERTIFICATE_ARN, inboundCidrs: ['203.0.113.0/24'], idleTimeout: Duration.seconds(120), groupName: 'edge' },
  };

  test('gets the very Ingress of an entrypoint with the same options, so a host can move with its target group', () => {
    const ofEntrypoint = cluster().entrypoint(HOST, PUBLIC).ingress.toJson();
    expect(
      cluster()
        .gateway({ ...PUBLIC, ingressName: 'billing.entry' })
        .ingress.toJson(),
    ).toEqual(ofEntrypoint);
  });

  test('and diff sees nothing opened or broken in that move', () => {
    const before = cluster();
    before.entrypoint(HOST, PUBLIC);
    const after = cluster();
    after.serve(after.gateway({ ...PUBLIC, namespaces: ['billing'], ingressName: 'billing.entry' }), undefined, 'billing');
    for (const { app } of [before, after]) synth(app);
    expect(effectsOf(changeBetween(before.app.outdir, after.app.outdir), ['stuck', 'opened', 'broken'])).toEqual([]);
  });

  test("is held to its group's settings", () => {
    const { app, gateway, serve, entrypoint } = cluster();
    serve(gateway(PUBLIC));
    entrypoint('pay.example.com', { ...PUBLIC, alb: { ...PUBLIC.alb, idleTimeout: Duration.seconds(30) } });
    expect(findingIds(app)).toEqual(['alb-group-conflict']);
  });

  test('can be shared with entrypoints', () => {
    const { app, chart, mesh, gateway, serve, entrypoint } = cluster();
    const sharedIngress = new k8s.AlbSharedIngress(chart, 'shared', { mesh, ...PUBLIC });
    serve(gateway({ sharedIngress }));
    entrypoint('pay.example.com', { sharedIngress });
    const { rules } = synth(app).get('Ingress').spec;
    expect(rules.map(({ host }: any) => host)).toEqual(['pay.example.com', HOST]);
    expect(errorOf(() => gateway({ sharedIngress, ingressName: 'own', scheme: PUBLIC.scheme }, 'other'))).toMatch(/^2 problems/);
  });
});

describe('who may use a host', () => {
  test.each([[undefined], [[HOST]]])('its namespace, with the hostnames %j', (hostnames) => {
    const { app, gateway, serve } = cluster();
    serve(gateway(), hostnames);
    synth(app);
    expect(findingIds(app)).toEqual([]);
    expect(reportOn(app.outdir).findings).toEqual([]);
    expect(outcomeOf(`http://${HOST}/`, app.outdir)).toBe('reached');
  });

  test('not another namespace', () => {
    const { app, gateway, serve } = cluster();
    const front = gateway();
    serve(front);
    serve(front, [HOST], 'billing');
    expect(findingIds(app)).toEqual(['route-host-not-given']);
    expect(errorOf(() => app.synth())).toContain('whose hosts were given only to shop');
  });

  test('and a namespace may use no other host', () => {
    const { app, gateway, serve } = cluster();
    serve(gateway(), [HOST, 'pay.example.com']);
    expect(findingIds(app)).toEqual(['route-host-not-given']);
  });

  test('not an entrypoint as well as a route', () => {
    const { app, gateway, serve, entrypoint } = cluster();
    serve(gateway());
    entrypoint(HOST, { alb: { groupName: 'other' } });
    expect(findingIds(app).sort()).toEqual(['host-routed-twice', 'reserved-host-taken']);
  });

  test('even if both are of one namespace, and the route takes only some paths', () => {
    const { app, chart, gateway, entrypoint } = cluster();
    const route = addRoute(chart, 'billing/web', gateway({ namespaces: ['billing'] }).parentRef);
    route.addJsonPatch(JsonPatch.add('/spec/rules/0/matches', [{ path: { type: 'PathPrefix', value: '/v2' } }]));
    entrypoint(HOST, { alb: { groupName: 'other' } });
    expect(errorOf(() => app.synth())).toContain('(host-routed-twice)');
  });

  test("a wildcard may not cover an entrypoint's host, or another Gateway's", () => {
    const beside = cluster();
    beside.serve(beside.gateway({ hosts: ['*.example.com'] }));
    beside.entrypoint('pay.example.com');
    expect(findingIds(beside.app)).toEqual(['reserved-host-taken']);

    const { app, gateway, serve } = cluster();
    serve(gateway({ hosts: ['*.example.com'] }));
    serve(gateway({ namespaces: ['billing'] }, 'narrow'), undefined, 'billing');
    expect(findingIds(app)).toEqual(['reserved-host-taken']);
  });

  test('two Gateways may not have one host, even before the second has a route', () => {
    const { app, gateway, serve } = cluster();
    serve(gateway());
    gateway({ namespaces: ['billing'], alb: { groupName: 'other' } }, 'second');
    expect(findingIds(app)).toContain('reserved-host-taken');
  });

  test("a host may be below an entrypoint's wildcard, and the same host may be on another ingress gateway", () => {
    const below = cluster();
    below.serve(below.gateway());
    below.entrypoint('*.example.com');
    expect(findingIds(below.app)).toEqual([]);

    const { app, mesh, gateway, serve, entrypoint } = cluster();
    serve(gateway({ gateway: mesh.addIngressGateway('second'), alb: { groupName: 'second' } }));
    entrypoint(HOST);
    expect(findingIds(app)).toEqual([]);
  });
});

describe('allowFromGateway', () => {
  test("admits the gateway's principal, and its pods on the ports that the Services lead to", () => {
    const { app, gateway, serve } = cluster();
    serve(gateway());
    const out = synth(app);
    const name = 'web.from-gateway.istio-ingress.istio-ingressgateway';
    expect(out.get('AuthorizationPolicy', name).spec).toEqual({
      action: 'ALLOW',
      selector: { matchLabels: { app: 'web' } },
      rules: [{ from: [{ source: { principals: ['cluster.local/ns/istio-ingress/sa/istio-ingressgateway'] } }] }],
    });
    expect(out.get('NetworkPolicy', name).spec.ingress).toMatchObject([
      { from: [{ namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': 'istio-ingress' } } }], ports: [{ port: 8080 }] },
    ]);
  });

  test('writes no NetworkPolicy in an open namespace, and one pair for two Gateways on the same proxies', () => {
    const { app, chart, gateway, web } = cluster({ defaultDeny: false });
    const workload = web();
    for (const front of [gateway(), gateway({ hosts: ['b.example.com'] }, 'second')]) {
      workload.allowFromGateway(front);
      addRoute(chart, 'shop/web', front.parentRef).addJsonPatch(JsonPatch.replace('/metadata/name', front.name));
    }
    const out = synth(app);
    expect([out.all('AuthorizationPolicy').length, out.all('NetworkPolicy').length]).toEqual([1, 0]);
  });

  test('is what synth asks for when it is missing', () => {
    const { app, chart, gateway } = cluster();
    addRoute(chart, 'shop/web', gateway().parentRef);
    expect(errorOf(() => app.synth())).toContain('allowFromGateway');
  });

  describe('in ambient mode', () => {
    const NAME = 'web.from-gateway.istio-ingress.istio-ingressgateway';
    const ambient = () => cluster({}, { dataPlane: k8s.DataPlane.AMBIENT });

    test('opens the tunnel, and needs no waypoint', () => {
      const { app, gateway, serve } = ambient();
      serve(gateway());
      const out = synth(app);
      expect(findingIds(app)).toEqual([]);
      expect(out.get('NetworkPolicy', NAME).spec.ingress).toMatchObject([{ ports: [{ port: 8080 }, { port: 15008 }] }]);
      expect(out.get('AuthorizationPolicy', NAME).spec.rules[0].to).toEqual([{ operation: { ports: ['8080'] } }]);
      expect(out.all('Gateway')).toHaveLength(1);
      expect(outcomeOf(`http://${HOST}/`, app.outdir)).toBe('reached');
    });

    test('admits the gateway at the waypoint that another caller needs', () => {
      const { app, deploy, chart, mesh, gateway, serve } = ambient();
      serve(gateway());
      deploy('shop/reader');
      const reader = new k8s.MeshedWorkload(chart, 'reader', { mesh, namespace: 'shop' });
      reader.allowTo(k8s.Peer.service('shop', 'web'), { methods: [k8s.HttpMethod.GET] });
      const out = synth(app);
      expect(findingIds(app)).toEqual([]);
      expect(out.get('AuthorizationPolicy', `${NAME}.keelson-waypoint`).spec).toMatchObject({
        targetRefs: [{ kind: 'Service', name: 'web' }],
        rules: [{ from: [{ source: { principals: ['cluster.local/ns/istio-ingress/sa/istio-ingressgateway'] } }] }],
      });
      expect(outcomeOf(`http://${HOST}/`, app.outdir)).toBe('reached');
    });
  });

  test('takes only an AlbMeshedGateway', () => {
    const { mesh, web } = cluster();
    expect(errorOf(() => web().allowFromGateway(mesh.ingressGateway as never))).toContain('is not an AlbMeshedGateway');
  });
});

describe("in a team's app", () => {
  function reviews(props: Partial<k8s.TeamProps> = { gatewayApi: true }) {
    const { app, chart, team } = platform();
    new k8s.GatewayApiCrds(chart, 'crds', { version: '1.6.1' });
    team('reviews', { hosts: ['reviews.example.com', '*.reviews.example.com'], namespaceOptions: { defaultDeny: true }, ...props });
    const file = teamFileOf(app);
    const own = teamApp(file);
    const gateway = (more: Partial<k8s.AlbMeshedGatewayProps> = {}) =>
      new k8s.AlbMeshedGateway(own.chart, 'routes', { mesh: own.app.mesh, hosts: ['reviews.example.com'], ...more });
    const serve = (hostnames: string[]) => {
      const front = gateway();
      own.service('site');
      addRoute(own.chart, 'reviews/site', front.parentRef, hostnames);
      new k8s.MeshedWorkload(own.chart, 'site-access', { mesh: own.app.mesh, name: 'site' }).allowFromGateway(front);
      return front;
    };
    return { ...own, gateway, serve, platformApp: app, platformOutput: path.join(file, '../..') };
  }

  test("it stands for the platform's Gateway, and a route works beside an entrypoint for another host", () => {
    const { app, serve, entrypoint, platformApp, platformOutput } = reviews();
    const front = serve(['reviews.example.com']);
    entrypoint({ host: 'api.reviews.example.com' });
    expect(front.parentRef).toMatchObject({ namespace: 'istio-ingress', name: 'team.reviews.internal' });
    expect(errorOf(() => front.kubernetesGateway)).toContain("the platform writes a team's Gateway");

    const out = synth(app);
    expect(new Set(out.objects.map(({ manifest }) => manifest.metadata.namespace))).toEqual(new Set(['reviews']));
    expect([findingIds(platformApp), findingIds(app)]).toEqual([[], []]);
    for (const folders of [[platformOutput], [app.outdir], [platformOutput, app.outdir]]) expect(reportOn(...folders).findings).toEqual([]);
  });

  test("a route cannot take another's host, or one that the team's entrypoint has", () => {
    const foreign = reviews();
    foreign.serve(['shop.example.com']);
    expect(findingIds(foreign.app)).toContain('team-overreach');

    const twice = reviews();
    twice.serve(['reviews.example.com']);
    twice.entrypoint({ host: 'reviews.example.com' });
    expect(errorOf(() => twice.app.synth())).toContain('reviews.example.com');
  });

  test("a route cannot skip the token of the team's entrypoint", () => {
    const { app, chart, gateway, entrypoint } = reviews();
    entrypoint({ host: 'api.reviews.example.com', jwt: { issuer: 'https://login.example.com/', audiences: ['api'] } });
    addRoute(chart, 'reviews/web', gateway().parentRef, ['reviews.example.com']);
    expect(findingIds(app)).toEqual(['route-skips-token']);
  });

  test('it says whom to ask for a Gateway, a host or a setting', () => {
    expect(errorOf(() => reviews({}).gateway())).toMatch(/ask those who own the Team reviews .* to set gatewayApi/);
    expect(errorOf(() => reviews().gateway({ hosts: ['shop.example.com'] }))).toContain('was not given the host "shop.example.com"');
    expect(errorOf(() => reviews().gateway({ namespaces: ['reviews'] }))).toContain('namespaces would be ignored');
    const { app, gateway } = reviews();
    gateway({ scheme: k8s.AlbScheme.INTERNAL });
    expect(findingIds(app)).toEqual(['team-load-balancer']);
  });
});
