import { createHash } from 'crypto';
import { App, CfnParameter, Duration, Stack } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as kms from 'aws-cdk-lib/aws-kms';
import * as route53 from 'aws-cdk-lib/aws-route53';
import { group } from './lab';
import * as appliance from '../../../src/appliance';
import { errorOf } from '../../helpers';
import { deploy } from '../../lab/boot/deployment';

const SINGLE: appliance.ModuleContext = { architecture: ec2.InstanceArchitecture.X86_64, deviceNames: ['/dev/sdf'] };
const inGroup = (minCapacity: number, desiredCapacity: number, maxCapacity = desiredCapacity): appliance.ModuleContext => ({
  ...SINGLE,
  group: { name: 'app', arn: 'arn:group', minCapacity, desiredCapacity, maxCapacity },
});

const stack = new Stack(new App(), 'Test');
const sha256 = 'ab'.repeat(32);
const token = new CfnParameter(stack, 'Token').valueAsString;
const encryptionKey = kms.Key.fromKeyArn(stack, 'Key', 'arn:aws:kms:eu-west-1:111122223333:key/1');
const zone = route53.HostedZone.fromHostedZoneAttributes(stack, 'Zone', { hostedZoneId: 'Z1', zoneName: 'Example.com' });
const nameless = route53.HostedZone.fromHostedZoneId(stack, 'Nameless', 'Z2');
const provider = { issuer: 'https://id.example.com', clientId: 'ssh', logins: [{ user: 'ec2-user', identity: 'ann@example.com' }] };

// The props are untyped, as they are for a caller in Python.
const volume = (props = {}) => new appliance.DataVolumeModule({ mountPoint: '/data', ...props });
const watchdog = (props = {}) => new appliance.WatchdogModule({ checks: [{ name: 'app', script: 'true' }], ...props });
const ssh = (props = {}) => new appliance.SshModule({ opkssh: { version: '0.16.0', sha256 }, providers: [provider], ...props });
const record = (props = {}) => new appliance.SelfRegistrationModule({ zone, recordName: 'app', ...props });
const tunnel = (props = {}) =>
  new appliance.CloudflareTunnelModule({ cloudflared: { version: '2026.7.3', sha256 }, tokenParameterName: '/tunnel', ...props });
const certificate = (props = {}) =>
  new appliance.CertificateModule({ certificateParameterName: '/cert', keyParameterName: '/key', restartUnits: ['app.service'], ...props });
const login = (identity: string, version = '0.16.0') =>
  ssh({ opkssh: { version, sha256 }, providers: [{ ...provider, logins: [{ user: 'root', identity }] }] });
const allSix = () => [volume(), watchdog(), ssh({ hostKeyParameterName: '/host-key' }), record(), tunnel(), certificate()];

const statementsOf = (plan: appliance.BootPlan) => stack.resolve(plan.policyStatements!.map((one) => one.toStatementJson()));
const actionsOf = (plan: appliance.BootPlan) => [...new Set(plan.policyStatements!.flatMap(({ actions }) => actions))];

test.each([
  ['oidc:groups:admin', '0.9.0'],
  ['oidc-match-end:email:@example.com', '0.9.0'],
  ['repo:acme/shop:ref:refs/heads/main', '0.9.0'],
  [`repo:${token}:ref:refs/heads/main`, '0.9.0'],
  [`oidc:${token}:admin`, '0.9.0'],
  ['oidc:role:admin', '0.11.0'],
  ['repo:acme/*:ref:refs/heads/main', '0.16.0'],
])('the identity %s is taken for opkssh %s', (identity, version) => {
  const { files } = login(identity, version).bind(SINGLE);
  expect(files!.find((file) => file.path === '/etc/opk/auth_id')!.content).toContain(identity);
});

describe('refusals', () => {
  test.each<[string, appliance.IApplianceModule, appliance.ModuleContext?]>([
    ['mountPoint "/var/lib" belongs to the system', volume({ mountPoint: '/var/lib' })],
    ['mountPoint "/etc/app" belongs to the system', volume({ mountPoint: '/etc/app' })],
    ['mountPoint "/my data" is not an absolute path', volume({ mountPoint: '/my data' })],
    ['is a token', volume({ mountPoint: token })],
    [
      '"/dev/sdg" is no volume of the appliance; add it to dataVolume or blockDevices, or choose /dev/sdf',
      volume({ deviceName: '/dev/sdg' }),
    ],
    ['"btrfs" is not one of xfs, ext4', volume({ fileSystem: 'btrfs' })],
    ['requiredBy[0] "docker" is not a unit name', volume({ requiredBy: ['docker'] })],
    ['attachTimeout 720 is not a Duration', volume({ attachTimeout: 720 })],
    ['nothing would replace an unhealthy single appliance', watchdog()],
    ['checks [] is empty', watchdog({ checks: [] }), inGroup(1, 1)],
    ['checks[0] is required', watchdog({ checks: [null] }), inGroup(1, 1)],
    ['checks[1].name "a" is taken', watchdog({ checks: ['a', 'a'].map((name) => ({ name, script: 'true' })) }), inGroup(1, 1)],
    ['is not whole seconds', watchdog({ interval: Duration.millis(1500) }), inGroup(1, 1)],
    ['failureThreshold 0', watchdog({ failureThreshold: 0 }), inGroup(1, 1)],
    ['opkssh has neither version nor url', ssh({ opkssh: { sha256 } })],
    ['opkssh.version would be ignored', ssh({ opkssh: { sha256, version: '0.16.0', url: 'https://example.com/opkssh' } })],
    ['"latest" is not an exact version', ssh({ opkssh: { sha256, version: 'latest' } })],
    ['opkssh.sha256 is required', ssh({ opkssh: { version: '0.16.0' } })],
    ['nobody could log in', ssh({ providers: [] })],
    ['is listed twice', ssh({ providers: [provider, provider] })],
    ['is not an https URL', ssh({ providers: [{ ...provider, issuer: 'google' }] })],
    ['keyLifetime "never"', ssh({ providers: [{ ...provider, keyLifetime: 'never' }] })],
    ['one line of text', login('ann@example.com\nroot eve@example.com')],
    ['without "#"', login('ann_example.com#EXT#@example.net')],
    ['any domain that ends alike', login('oidc-match-end:email:example.com')],
    ['any domain that ends alike', login('oidc-match-end:email:.com')],
    ['is not oidc:<claim>:<value>', login('oidc:cognito:groups:admin')],
    [
      'has a claim other than an unquoted groups, which opkssh 0.10.0 never matches; set opkssh.version to 0.11.0',
      login('oidc:role:admin', '0.10.0'),
    ],
    ['set opkssh.version to 0.11.0', login('oidc:"cognito:groups":admin', 'v0.9.0')],
    ['set opkssh.version to 0.11.0', login('oidc:"groups":admin', '0.10.0')],
    ['set opkssh.version to 0.11.0', login(`oidc:role:${token}`, '0.10.0')],
    ['has a wildcard, which opkssh 0.15.0 never matches; set opkssh.version to 0.16.0', login('repo:acme/*:ref:refs/heads/main', '0.15.0')],
    ['"latest" is not an exact version', login('oidc:role:admin', 'latest')],
    ["the appliance's associatePublicIpAddress is false", record({ publicAddress: true }), { ...SINGLE, _associatePublicIpAddress: false }],
    ['encryptionKey would be ignored', ssh({ encryptionKey })],
    ['allowFrom[0] "10.0.0.0/8" is not an ec2.Peer', ssh({ allowFrom: ['10.0.0.0/8'] })],
    ["the group's maxCapacity is 2", record(), inGroup(1, 1, 2)],
    ['"app.example.net." is outside the zone example.com', record({ recordName: 'app.example.net.' })],
    ['a zone whose name is unknown', record({ zone: nameless })],
    ['"a,Type=MX" is not a DNS name', record({ recordName: 'a,Type=MX' })],
    ['the full recordName', record({ recordName: Array(4).fill('a'.repeat(61)).join('.') })],
    ['choose 2025.4.0 or later', tunnel({ cloudflared: { sha256, version: '2025.2.1' } })],
    ['tokenParameterName "/tunnel/*" is not the exact name', tunnel({ tokenParameterName: '/tunnel/*' })],
    ['metricsPort 80', tunnel({ metricsPort: 80 })],
    ['desiredCapacity 2 is not above its minCapacity 2', certificate(), inGroup(2, 2, 4)],
    ['restartUnits is required', certificate({ restartUnits: undefined })],
    ['restartUnits would be ignored because rotate is false', certificate({ rotate: false })],
    ['is a template', certificate({ restartUnits: ['app@.service'] })],
    ['give the key a parameter of its own', certificate({ keyParameterName: '/cert' })],
    ['name "../x"', certificate({ name: '../x' })],
    ['rotationHourUtc 24', certificate({ rotationHourUtc: 24 })],
  ])('%s', (message, module, context = SINGLE) => {
    const error = errorOf(() => module.bind(context));
    expect(error).toContain(message);
    expect(error).not.toMatch(/^\d+ problems/);
  });

  test('the problems of all modules come at once, with the path of the appliance', () => {
    const error = errorOf(() => deploy(group({ modules: [volume({ owner: 'a b' }), certificate()] })));
    expect(error).toMatch(/^3 problems:(\n {2}\[Lab\/App\] modules\[0\].*){2}\n {2}\[Lab\/App\] modules\[1\].*$/);
  });

  test('two volumes at one mount point', () => {
    const blockDevices = ['/dev/sdf', '/dev/sdg'].map((deviceName) => ({ deviceName, volume: ec2.BlockDeviceVolume.ebs(1) }));
    const modules = blockDevices.map(({ deviceName }) => volume({ deviceName }));
    expect(errorOf(() => deploy(group({ blockDevices, modules })))).toContain('keelson-volume-data.service');
  });
});

test.each([
  [ssh(), 'X86_64', 'openpubkey/opkssh/releases/download/v0.16.0/opkssh-linux-amd64'],
  [ssh({ opkssh: { sha256, version: 'v0.16.0' } }), 'ARM_64', 'openpubkey/opkssh/releases/download/v0.16.0/opkssh-linux-arm64'],
  [tunnel(), 'ARM_64', 'cloudflare/cloudflared/releases/download/2026.7.3/cloudflared-linux-arm64'],
] as const)('a release is chosen by the architecture (%#)', (module, architecture, url) => {
  const { downloads } = module.bind({ ...SINGLE, architecture: ec2.InstanceArchitecture[architecture] });
  expect(downloads).toEqual([expect.objectContaining({ url: `https://github.com/${url}`, sha256 })]);
});

test.each(['oidc:"cognito:groups":admin', 'oidc-match-end:email:@example.com', 'repo:org/app:ref:refs/heads/main', token])(
  'the identity %s is accepted',
  (identity) => {
    expect(
      login(identity)
        .bind(SINGLE)
        .files!.find(({ path }) => path === '/etc/opk/auth_id')!.content,
    ).toContain(identity);
  },
);

test('SSH opens port 22 to the given peers only', () => {
  const peer = ec2.Peer.ipv4('10.0.0.0/8');
  expect(ssh().bind(SINGLE).ingress).toEqual([]);
  expect(ssh({ allowFrom: [peer] }).bind(SINGLE).ingress).toEqual([{ peer, port: ec2.Port.tcp(22), description: 'SSH' }]);
});

test.each([
  ['App', zone, 'app.example.com'],
  ['app.example.com', zone, 'app.example.com'],
  ['example.com.', zone, 'example.com'],
  ['myexample.com', zone, 'myexample.com.example.com'],
  ['app.example.net.', nameless, 'app.example.net'],
])('the record %s may only be upserted, under the name that IAM compares', (recordName, inZone, name) => {
  expect(statementsOf(record({ recordName, zone: inZone }).bind(SINGLE))).toEqual([
    {
      Effect: 'Allow',
      Action: 'route53:ChangeResourceRecordSets',
      Resource: stack.resolve(inZone.hostedZoneArn),
      Condition: {
        'ForAllValues:StringEquals': {
          'route53:ChangeResourceRecordSetsNormalizedRecordNames': [name],
          'route53:ChangeResourceRecordSetsRecordTypes': ['A'],
          'route53:ChangeResourceRecordSetsActions': ['UPSERT'],
        },
      },
    },
  ]);
});

test('a certificate needs Standby, and its rights, only to restart units in a group', () => {
  expect(actionsOf(certificate().bind(inGroup(1, 2)))).toContain('autoscaling:EnterStandby');
  expect(actionsOf(certificate({ encryptionKey }).bind(SINGLE))).toEqual(['ssm:GetParameter', 'kms:Decrypt']);
  expect(actionsOf(certificate({ restartUnits: [] }).bind(inGroup(1, 1)))).toEqual(['ssm:GetParameter']);
  const fixed = certificate({ rotate: false, restartUnits: undefined }).bind(inGroup(1, 1));
  expect([actionsOf(fixed), fixed.units]).toEqual([['ssm:GetParameter'], []]);
});

test('an appliance can have several certificates and records', () => {
  const modules = [certificate(), certificate({ name: 'peer' }), record(), record({ recordName: 'other' })];
  const userData = String(deploy(group({ minCapacity: 0, desiredCapacity: 1, modules })).userData);
  expect(userData.match(/^ {2}start keelson-.*/gm)!.map((line) => line.slice(16))).toEqual([
    'standby.service',
    'certificate-tls.timer',
    'certificate-peer.timer',
  ]);
  expect(userData.match(/^ {2}step after-ready/gm)).toHaveLength(2);
});

test('each module fits the user data, and all six do once their largest scripts have moved to assets', () => {
  const blockDevices = [{ deviceName: '/dev/sdf', volume: ec2.BlockDeviceVolume.ebs(1) }];
  // `deploy` throws, as EC2 would, if the user data is too long.
  const movedScripts = (modules: appliance.IApplianceModule[]) =>
    [...deploy(group({ minCapacity: 0, desiredCapacity: 1, blockDevices, modules })).assets.values()].filter((asset) =>
      String(asset).includes('lib.sh\n'),
    ).length;
  expect(allSix().map((module) => movedScripts([module]))).toEqual([0, 0, 0, 0, 0, 0]);
  expect(movedScripts(allSix())).toBeLessThanOrEqual(3);
});

test('the text that the modules generate is unchanged, since any change replaces every instance', () => {
  const digests = allSix().map((module) => {
    const { policyStatements: _, ...plan } = module.bind(inGroup(0, 1));
    return [module.constructor.name, createHash('sha256').update(JSON.stringify(plan)).digest('hex').slice(0, 12)];
  });
  expect(Object.fromEntries(digests)).toEqual({
    CertificateModule: '5bc547e596ab',
    CloudflareTunnelModule: 'a1eacfbe86c9',
    DataVolumeModule: '40ae12d9f3cb',
    SelfRegistrationModule: '9507f60ccd27',
    SshModule: 'a56a61e50591',
    WatchdogModule: '717b3ca3ee0e',
  });
});
