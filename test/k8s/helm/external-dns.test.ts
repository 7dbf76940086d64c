import { Lazy, Testing } from 'cdk8s';
import * as k8s from '../../../src/k8s';
import { addObject, CERTIFICATE_ARN, errorOf, findingIds, meshedApp, synth, testApp } from '../../helpers';

const PUBLIC = { id: 'Z0PUBLIC0000', name: 'example.com' };
const PRIVATE = { id: 'Z0PRIVATE000', name: 'example.com' };
const PROPS = { version: '1.21.1', ownerId: 'production', publicZones: [PUBLIC], privateZones: [PRIVATE] };
const SCHEME = 'alb.ingress.kubernetes.io/scheme';
const INTERNET_FACING = { scheme: k8s.AlbScheme.INTERNET_FACING, alb: { certificateArn: CERTIFICATE_ARN } };

function written(props: object = {}, appProps: Partial<k8s.GitOpsAppProps> = {}) {
  const { app, chart } = testApp(appProps);
  const dns = new k8s.ExternalDns(chart, 'dns', { ...PROPS, ...props });
  const output = synth(app);
  return { app, dns, ...output, valuesOf: (type: string) => output.get('HelmRelease', `external-dns-${type}`).spec.values };
}

describe('its output', () => {
  test('each kind of zone has a release, and only the public one is limited to internet-facing hosts', () => {
    const { app, valuesOf } = written();
    const shared = { txtOwnerId: 'production', domainFilters: ['example.com'], policy: 'sync', sources: ['ingress'] };
    expect(valuesOf('public')).toMatchObject({ ...shared, extraArgs: { 'zone-id-filter': [PUBLIC.id], 'aws-zone-type': 'public' } });
    expect(valuesOf('private')).toMatchObject({ ...shared, extraArgs: { 'zone-id-filter': [PRIVATE.id], 'aws-zone-type': 'private' } });
    expect([valuesOf('public').annotationFilter, valuesOf('private').annotationFilter]).toEqual([`${SCHEME}=internet-facing`, undefined]);
    expect(findingIds(app)).toEqual([]);
  });

  test('one kind of zone needs one release, and publishInternalHosts lifts the limit', () => {
    const { dns, all, valuesOf } = written({ privateZones: undefined, publishInternalHosts: true });
    expect([all('HelmRelease').length, dns.privateRelease]).toEqual([1, undefined]);
    expect(valuesOf('public').annotationFilter).toBeUndefined();
  });

  test('the account and its guard come before the pods, which hold up no stage', () => {
    const roleArn = 'arn:aws:iam::111122223333:role/dns';
    const { get, stageOf } = written({ roleArn });
    expect(get('ServiceAccount', 'external-dns').metadata.annotations).toEqual({ 'eks.amazonaws.com/role-arn': roleArn });
    expect(stageOf('ServiceAccount', 'external-dns')).toBe('base');
    expect(stageOf('ValidatingAdmissionPolicy', 'keelson-role.kube-system.external-dns')).toBe('base');
    expect(stageOf('HelmRelease', 'external-dns-public')).toBe('apps');
    expect(written({ waitForRole: false }).all('ValidatingAdmissionPolicy')).toEqual([]);
  });

  test("a user's values are laid over it, and a suffix takes the prefix's place", () => {
    const values = written({ values: { policy: 'upsert-only', txtSuffix: '-owner', extraArgs: { 'dry-run': true } } }).valuesOf('private');
    expect(values).toMatchObject({ policy: 'upsert-only', extraArgs: { 'dry-run': true, 'zone-id-filter': [PRIVATE.id] } });
    expect(values.txtPrefix).toBeUndefined();
  });

  test("a zone's id may be known only at synth", () => {
    const { valuesOf } = written({ publicZones: [{ ...PUBLIC, id: Lazy.any({ produce: () => 'Z0LATE000000' }) }] });
    expect(valuesOf('public').extraArgs['zone-id-filter']).toEqual(['Z0LATE000000']);
  });

  test('it works under Argo CD and in a plain app', () => {
    const delivery = k8s.Delivery.argoCd({ repoUrl: 'https://example.com/platform.git', path: 'production' });
    const { app, all } = written({}, { delivery });
    expect(all('Application').map(({ spec }) => spec.source.helm.releaseName)).toEqual(['external-dns-private', 'external-dns-public']);
    expect(findingIds(app)).toEqual([]);

    const chart = Testing.chart();
    new k8s.ExternalDns(chart, 'dns', PROPS);
    expect(Testing.synth(chart).filter(({ kind }) => kind === 'HelmRelease')).toHaveLength(2);
  });

  test('an untested version warns once, but not on a release that only shares the name', () => {
    expect(findingIds(written({ version: '1.22.0' }).app)).toEqual(['untested-version']);
    const { app, chart } = testApp();
    const other = { chart: 'external-dns', version: '9.0.3', repository: 'https://charts.example.com', namespace: 'kube-system' };
    new k8s.HardenedHelmRelease(chart, 'dns', other);
    expect(findingIds(app)).toEqual([]);
  });
});

describe('refusals', () => {
  test.each([
    [{ ownerId: undefined }, 'ownerId is required'],
    [{ ownerId: 'default' }, "use the cluster's name"],
    [{ ownerId: 'a,b' }, 'is not an owner id'],
    [{ publicZones: [], privateZones: undefined }, 'there is no zone to write to'],
    [{ publicZones: ['example.com'] }, 'publicZones[0] "example.com" is not an object'],
    [{ publicZones: [{ id: 'example.com', name: 'example.com' }] }, 'is not a hosted zone id'],
    [{ publicZones: [{ ...PUBLIC, name: '*.example.com' }] }, 'publicZones[0].name'],
    [{ privateZones: [PUBLIC] }, 'is listed twice'],
    [{ publicZones: undefined, publishInternalHosts: true }, 'publishInternalHosts would be ignored'],
    [{ values: { txtOwnerId: 'other' } }, 'set the prop ownerId instead'],
    [{ values: { annotationFilter: 'team=shop' } }, 'keeps internal hosts out of public zones'],
    [{ values: { extraArgs: ['--dry-run'] } }, 'values.extraArgs is not a map'],
    [{ values: { extraArgs: { 'aws-zone-type': 'public' } } }, 'set the props publicZones and privateZones'],
    [{ values: { extraArgs: { 'aws-zone-type': null } } }, 'set the props publicZones and privateZones'],
    [{ values: { annotationFilter: '' } }, 'keeps internal hosts out of public zones'],
    [{ values: { sources: ['service'] } }, 'leaves out ingress'],
    [{ values: { registry: 'noop' } }, 'differs from "txt"'],
  ])('%j', (props, message) => {
    expect(errorOf(() => written(props))).toContain(message);
  });

  test('a key in the values is refused without being shown', () => {
    const message = errorOf(() => written({ values: { env: [{ name: 'AWS_SECRET_ACCESS_KEY', value: 'hunter2' }] } }));
    expect(message).toContain('would be committed to Git');
    expect(message).not.toContain('hunter2');
  });

  test('an app has one', () => {
    const { chart } = testApp();
    new k8s.ExternalDns(chart, 'dns', PROPS);
    expect(errorOf(() => new k8s.ExternalDns(chart, 'more', PROPS))).toContain('already has an ExternalDns, at [platform/dns]');
  });
});

describe('the hosts of the app', () => {
  function appWith(props: object = {}) {
    const made = meshedApp();
    new k8s.ExternalDns(made.chart, 'dns', { ...PROPS, ...props });
    const said = () =>
      k8s.Findings.of(made.app)
        .list()
        .filter(({ id }) => id.startsWith('dns-'))
        .map(({ id, severity, message }) => `${id} ${severity}: ${message}`);
    return { ...made, said };
  }
  const unpublished = (text: string) => [expect.stringMatching(`^dns-host-unpublished warning: .*${text}`)];

  test.each([
    ['internal, in a private zone', { publicZones: [] }, {}, []],
    ['internal, under both', {}, {}, []],
    ['internal, only under a public zone', { privateZones: [] }, {}, unpublished('or set publishInternalHosts')],
    ['internal, and published on request', { privateZones: [], publishInternalHosts: true }, {}, []],
    ['internet-facing, in a public zone', { privateZones: [] }, INTERNET_FACING, []],
    ['internet-facing, under Auto Mode', {}, { ...INTERNET_FACING, alb: { ...INTERNET_FACING.alb, autoMode: true } }, []],
    ['internet-facing, only in a private zone', { publicZones: [] }, INTERNET_FACING, unpublished('add its zone to publicZones')],
    ["at a zone's apex", {}, { host: 'example.com' }, []],
    ['a wildcard', {}, { host: '*.example.com' }, []],
    ['the only one, and in no zone', {}, { host: 'web.notexample.com' }, unpublished('move it into example.com')],
  ])('a host that is %s', (_, props, entry, expected) => {
    const { entrypoint, said } = appWith(props);
    entrypoint('web', entry);
    expect(said()).toEqual(expected);
  });

  test.each([
    ['web.exmaple.com', unpublished('move it into example.com')],
    ['web.partner.org', []],
  ])('beside one that is covered, %s', (host, expected) => {
    const { entrypoint, said } = appWith();
    entrypoint('api');
    entrypoint('web', { host });
    expect(said()).toEqual(expected);
  });

  test('the warning is acknowledged at the entrypoint, or ExternalDNS is told to pass it over', () => {
    const { entrypoint, said } = appWith({ privateZones: [] });
    k8s.Findings.of(entrypoint('web')).acknowledge('dns-host-unpublished', 'the record is kept by hand');
    entrypoint('api', { alb: { annotations: { 'external-dns.alpha.kubernetes.io/controller': 'none' } } });
    entrypoint('admin');
    expect(said()).toEqual(unpublished('admin.example.com'));
  });

  function addIngress(chart: any, host: string, inClass: string, annotated?: string) {
    const parameters = { apiGroup: 'eks.amazonaws.com', kind: 'IngressClassParams', name: 'auto' };
    addObject(chart, 'networking.k8s.io/v1', 'IngressClass', 'auto', { spec: { controller: 'eks.amazonaws.com/alb', parameters } });
    addObject(chart, 'eks.amazonaws.com/v1', 'IngressClassParams', 'auto', { spec: { scheme: inClass } });
    const metadata = { annotations: { [SCHEME]: annotated } };
    const spec = { ingressClassName: 'auto', rules: [{ host }] };
    addObject(chart, 'networking.k8s.io/v1', 'Ingress', 'own', { namespace: 'production', metadata, spec });
  }

  test.each([
    ['internet-facing', 'internet-facing', []],
    ['internet-facing', undefined, unpublished(`annotate it with ${SCHEME}=internet-facing`)],
    ['internal', undefined, []],
    ['internal', 'internet-facing', [expect.stringMatching('^dns-internal-host-published error')]],
  ])('an Ingress whose class is %s and whose annotation is %s', (inClass, annotated, expected) => {
    const { chart, said } = appWith();
    addIngress(chart, 'own.example.com', inClass, annotated);
    expect(said()).toEqual(expected);
  });

  test.each([
    ['web.example.com', [expect.stringMatching('^dns-host-ambiguous warning')]],
    ['own.example.com', []],
  ])('an internal %s beside the internet-facing web.example.com', (host, expected) => {
    const { chart, entrypoint, said } = appWith();
    entrypoint('web', INTERNET_FACING);
    addIngress(chart, host, 'internal');
    expect(said()).toEqual(expected);
  });
});
