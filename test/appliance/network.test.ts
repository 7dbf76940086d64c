import { Stack } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as route53 from 'aws-cdk-lib/aws-route53';
import { addEveryOption } from './every-option';
import { ENV, newSite } from './fixture';
import { newApp } from '../../examples/stacks/app';
import * as appliance from '../../src/appliance';
import { scratch } from '../helpers';

type Site = ReturnType<typeof newSite>;
const { AUTOSCALING, EC2, S3, SSM } = ec2.InterfaceVpcEndpointAwsService;
const PUBLIC = { subnetType: ec2.SubnetType.PUBLIC };
const sha256 = 'a'.repeat(64);

const launchData = (site: Site) => site.only('AWS::EC2::LaunchTemplate').LaunchTemplateData;
const imported = (site: Site, id = 'sg-0a', options = {}) => ec2.SecurityGroup.fromSecurityGroupId(site.stack, id, id, options);
const endpoint = ({ stack, vpc }: Pick<Site, 'stack' | 'vpc'>, service: ec2.InterfaceVpcEndpointAwsService) =>
  new ec2.InterfaceVpcEndpoint(stack, service.shortName, { vpc, service });
const https = (peer: ec2.IConnectable) => ({ peer, port: ec2.Port.HTTPS });
const ingressOf = (site: Site, groupId: string) =>
  site
    .all('AWS::EC2::SecurityGroupIngress')
    .filter(({ Properties }) => Properties.GroupId === groupId)
    .map(({ Properties }) => Properties.FromPort);

test('all the options work together across stacks, without a warning', () => {
  const app = newApp(scratch());
  addEveryOption(app);
  const { stacks } = app.synth();
  expect(stacks.map(({ dependencies }) => dependencies.map(({ id }) => id))).toEqual([['Network.assets'], ['Network', 'Boxes.assets']]);
  expect(
    stacks.flatMap(({ messages }) => messages.map(({ entry }) => entry.data)).filter((text) => /keelson:|aws-ec2:/.test(String(text))),
  ).toEqual([]);
});

describe.each([
  ['group', AUTOSCALING],
  ['single', EC2],
] as const)('a %s appliance', (kind, api) => {
  const apiName = `the ${api.shortName} API (port 443)`;

  test.each<[object, string]>([
    [{ associatePublicIpAddress: 'yes' }, 'is not true or false'],
    [{ associatePublicIpAddress: true }, 'is not public; set vpcSubnets'],
    [{ allowAllOutbound: 'no' }, 'is not true or false'],
    [{ securityGroups: [] }, 'securityGroups is empty'],
    [{ securityGroups: ['sg-0a'] }, 'import an id with SecurityGroup.fromSecurityGroupId'],
    [{ securityGroup: 'sg-0a' }, 'the prop is securityGroups'],
  ])('refuses %j', (props, message) => {
    expect(() => newSite()[kind](props)).toThrow(message);
  });

  describe('with associatePublicIpAddress', () => {
    test('refuses a module that would publish an address which the instance lacks', () => {
      const site = newSite();
      const zone = new route53.HostedZone(site.stack, 'Zone', { zoneName: 'example.com' });
      const modules = [new appliance.SelfRegistrationModule({ zone, recordName: 'app', publicAddress: true })];
      expect(() => site[kind]({ associatePublicIpAddress: false, modules })).toThrow("the appliance's associatePublicIpAddress is false");
    });

    test('has its groups, and a single one its subnet, in the network interface alone', () => {
      const site = newSite();
      const vpc = new ec2.Vpc(site.stack, 'Own');
      site[kind]({ vpc, vpcSubnets: PUBLIC, associatePublicIpAddress: true, securityGroups: [imported(site), imported(site, 'sg-0b')] });
      const SubnetId = kind === 'single' ? site.stack.resolve(vpc.publicSubnets[0].subnetId) : undefined;
      expect(launchData(site).NetworkInterfaces).toEqual([
        { DeviceIndex: 0, AssociatePublicIpAddress: true, Groups: ['sg-0a', 'sg-0b'], SubnetId },
      ]);
      expect(launchData(site).SecurityGroupIds).toBeUndefined();
      expect(site.all('AWS::EC2::Instance').filter(({ Properties }) => Properties.SubnetId)).toEqual([]);
    });

    test.each([
      [[], [expect.stringContaining(`has no route to ${apiName}`)]],
      [[api], []],
    ])('false in a public subnet needs an endpoint (%#)', (services, warnings) => {
      const site = newSite();
      const vpc = new ec2.Vpc(site.stack, 'Own');
      for (const service of services) endpoint({ ...site, vpc }, service);
      site[kind]({ vpc, vpcSubnets: PUBLIC, associatePublicIpAddress: false });
      expect(site.warnings()).toEqual(warnings);
    });
  });

  describe('with securityGroups', () => {
    test('makes none, and adds its rules to those that take them', () => {
      const site = newSite();
      const securityGroups = [imported(site), imported(site, 'sg-0b', { mutable: false })];
      site[kind]({
        securityGroups,
        openToWorld: [ec2.Port.HTTPS],
        plan: { ingress: [{ peer: ec2.Peer.ipv4('10.0.0.0/8'), port: ec2.Port.SSH }] },
      });
      expect(site.all('AWS::EC2::SecurityGroup')).toEqual([]);
      expect(launchData(site).SecurityGroupIds).toEqual(['sg-0a', 'sg-0b']);
      expect([ingressOf(site, 'sg-0a'), ingressOf(site, 'sg-0b')]).toEqual([[443, 22], []]);
    });

    test.each<[string, (site: Site) => object]>([
      ['allowAllOutbound would be ignored', (site) => ({ securityGroups: [imported(site)], allowAllOutbound: false })],
      ['repeats a group', (site) => ({ securityGroups: Array(2).fill(imported(site)) })],
      [
        'openToWorld would be ignored',
        (site) => ({ securityGroups: [imported(site, 'a', { mutable: false })], openToWorld: [ec2.Port.SSH] }),
      ],
      [
        "the plan's ingress would be ignored",
        (site) => ({ securityGroups: [imported(site, 'a', { mutable: false })], plan: { ingress: [https(ec2.Peer.ipv4('10.0.0.0/8'))] } }),
      ],
      [
        'is in another VPC',
        ({ stack }) => ({
          vpc: new ec2.Vpc(stack, 'A'),
          securityGroups: [new ec2.SecurityGroup(stack, 'G', { vpc: new ec2.Vpc(stack, 'B') })],
        }),
      ],
      [
        'is in us-east-1',
        ({ app }) => ({
          securityGroups: [ec2.SecurityGroup.fromSecurityGroupId(new Stack(app, 'Far', { env: { region: 'us-east-1' } }), 'G', 'sg-1')],
        }),
      ],
    ])('refuses: %s', (message, propsIn) => {
      const site = newSite();
      expect(() => site[kind](propsIn(site))).toThrow(message);
    });

    test.each([false, true])(
      'refuses a group of another stack that is open to the world (disableInlineRules: %s)',
      (disableInlineRules) => {
        const site = newSite();
        const group = new ec2.SecurityGroup(new Stack(site.app, 'Network', { env: ENV }), 'Shared', { vpc: site.vpc, disableInlineRules });
        site[kind]({ securityGroups: [group] });
        group.addIngressRule(ec2.Peer.anyIpv4(), ec2.Port.SSH);
        expect(site.template).toThrow('opens tcp 22 to 0.0.0.0/0');
      },
    );

    test('does not take one group for another while both have yet to be looked up', () => {
      const site = newSite();
      ec2.SecurityGroup.fromLookupById(site.stack, 'Public', 'sg-0a').addIngressRule(ec2.Peer.anyIpv4(), ec2.Port.HTTPS);
      site[kind]({ securityGroups: [ec2.SecurityGroup.fromLookupById(site.stack, 'Private', 'sg-0b')] });
      expect(site.template).not.toThrow();
    });

    test('is refused if they let nothing out, unless their rules are out of sight', () => {
      const closed = newSite();
      closed[kind]({ securityGroups: [new ec2.SecurityGroup(closed.stack, 'Closed', { vpc: closed.vpc, allowAllOutbound: false })] });
      expect(closed.template).toThrow('let nothing out');
      const unseen = newSite();
      unseen[kind]({ securityGroups: [imported(unseen, 'sg-0a', { allowAllOutbound: false })] });
      expect(unseen.warnings()).toEqual([]);
    });
  });

  describe('with allowAllOutbound: false', () => {
    function closed(planIn: (site: Site) => appliance.BootPlan, props: object = {}) {
      const site = newSite();
      return { ...site, box: site[kind]({ allowAllOutbound: false, plan: planIn(site), ...props }) };
    }
    const assets = [{ path: '/opt/a', source: __filename }];
    const inVpc = https(ec2.Peer.ipv4('10.0.0.0/16'));

    test('has the rules of its plan and its connections, and no other', () => {
      const site = closed(() => ({ connectsTo: [inVpc] }));
      site.box.connections.allowTo(ec2.Peer.ipv4('10.1.0.0/16'), ec2.Port.POSTGRES);
      expect(site.only('AWS::EC2::SecurityGroup').SecurityGroupEgress).toMatchObject([
        { CidrIp: '10.0.0.0/16', FromPort: 443 },
        { CidrIp: '10.1.0.0/16', FromPort: 5432 },
      ]);
      expect(site.warnings()).toEqual([]);
    });

    test('is refused without any rule', () => {
      expect(closed(() => ({})).template).toThrow(`the instance cannot boot without reaching ${apiName}; add a rule`);
    });

    test('is refused beside a group that lets everything out', () => {
      const site = closed(() => ({ connectsTo: [inVpc] }));
      site.box.connections.addSecurityGroup(new ec2.SecurityGroup(site.stack, 'Open', { vpc: site.vpc }));
      expect(site.template).toThrow('allowAllOutbound is false, but Stack/Open lets all traffic out');
    });

    test('waits for the endpoint and the rule that its boot needs', () => {
      const site = closed((one) => ({ connectsTo: [https(endpoint(one, api))] }));
      const { Resources } = site.template().toJSON();
      const awaited = site.all('AWS::EC2::LaunchTemplate')[0].DependsOn.map((id: string) => Resources[id].Type);
      expect(awaited).toEqual(expect.arrayContaining(['AWS::EC2::VPCEndpoint', 'AWS::EC2::SecurityGroupEgress']));
    });

    test.each<[string, (site: Site) => appliance.BootPlan]>([
      ['the internet', () => ({ assets, connectsTo: [https(ec2.Peer.anyIpv4())] })],
      ['a range of ports', () => ({ connectsTo: [{ ...inVpc, port: ec2.Port.allTcp() }] })],
      ["S3's prefix list", () => ({ assets, connectsTo: [inVpc, https(ec2.Peer.prefixList('pl-6da54004'))] })],
      ["S3's interface endpoint", (site) => (endpoint(site, S3), { assets, connectsTo: [inVpc] })],
      ['a group that is defined elsewhere', (site) => ({ connectsTo: [https(imported(site))] })],
      [
        'an endpoint in another stack',
        (site) => ({ connectsTo: [https(endpoint({ ...site, stack: new Stack(site.app, 'Net', { env: ENV }) }, api))] }),
      ],
    ])('boots through %s', (_, planIn) => {
      expect(closed(planIn).warnings()).toEqual([]);
    });

    test.each<[string, (site: Site) => appliance.BootPlan]>([
      [apiName, () => ({ connectsTo: [{ ...inVpc, port: ec2.Port.POSTGRES }] })],
      [apiName, () => ({ connectsTo: [{ ...inVpc, port: ec2.Port.udp(443) }] })],
      [apiName, (site) => ({ connectsTo: [https(endpoint(site, SSM))] })],
      [
        'the ssm API (port 443)',
        (site) => ({ parameters: [{ parameterName: '/a', path: '/run/a' }], connectsTo: [https(endpoint(site, api))] }),
      ],
      ['the s3 API (port 443)', () => ({ assets, connectsTo: [inVpc] })],
      ['example.com (port 80)', () => ({ downloads: [{ path: '/opt/a', url: 'http://example.com/a', sha256 }], connectsTo: [inVpc] })],
    ])('is warned that no rule leads to %s (%#)', (missed, planIn) => {
      expect(closed(planIn).warnings()).toEqual([expect.stringContaining(`no egress rule leads to ${missed}; add a rule`)]);
    });

    test("is warned of a tunnel's port", () => {
      const modules = [new appliance.CloudflareTunnelModule({ cloudflared: { version: '2026.7.3', sha256 }, tokenParameterName: '/a' })];
      const site = closed(() => ({ connectsTo: [https(ec2.Peer.anyIpv4())] }), { modules });
      expect(site.warnings()).toEqual([expect.stringContaining('no egress rule leads to Cloudflare (port 7844);')]);
    });
  });
});

test('a group without a hook, whose plan fetches nothing, needs no egress', () => {
  const site = newSite();
  site.group({ allowAllOutbound: false, launchHook: { enabled: false } });
  expect(site.warnings()).toEqual([]);
});

describe('a front', () => {
  const listen = (front: appliance.Front, port: number, box: appliance.IAppliance) =>
    front.addListener({ port, targetPort: 80, appliance: box, allowFrom: [] });

  test('is admitted once to a group that two appliances share', () => {
    const site = newSite();
    const front = new appliance.Front(site.stack, 'Front', { vpc: site.vpc });
    const shared = imported(site);
    listen(front, 1, site.group({ securityGroups: [shared] }, 'A'));
    listen(front, 2, site.group({ securityGroups: [shared, imported(site, 'sg-0b')] }, 'B'));
    expect([ingressOf(site, 'sg-0a'), ingressOf(site, 'sg-0b')]).toEqual([[80], [80]]);
    expect(site.warnings()).toEqual([]);
  });

  test('warns if no group of the appliance takes its rule', () => {
    const site = newSite();
    listen(
      new appliance.Front(site.stack, 'Front', { vpc: site.vpc }),
      1,
      site.group({ securityGroups: [imported(site, 'a', { mutable: false })] }),
    );
    expect(site.warnings()).toEqual([expect.stringContaining('so port 80 is not opened to Stack/Front')]);
  });
});

describe('a wake proxy', () => {
  const proxyOf = (target: appliance.SingleAppliance) => [new appliance.WakeProxyModule({ routes: [{ listenPort: 1234, target }] })];

  test('with closed egress reaches its target, and is warned if it cannot reach EC2', () => {
    const site = newSite();
    const connectsTo = [AUTOSCALING, S3].map((service) => https(endpoint(site, service)));
    site.group({
      allowAllOutbound: false,
      modules: proxyOf(site.single({ securityGroups: [imported(site)] }, 'Target')),
      plan: { connectsTo },
    });
    expect(site.all('AWS::EC2::SecurityGroupEgress')[0].Properties).toMatchObject({ DestinationSecurityGroupId: 'sg-0a', FromPort: 1234 });
    expect(ingressOf(site, 'sg-0a')).toEqual([1234]);
    expect(site.warnings()).toEqual([expect.stringContaining('no egress rule leads to the ec2 API (port 443);')]);
  });

  test('warns if no group of its target takes its rule', () => {
    const site = newSite();
    site.group({ modules: proxyOf(site.single({ securityGroups: [imported(site, 'a', { mutable: false })] }, 'Target')) });
    expect(site.warnings()).toEqual([expect.stringContaining('so port 1234 is not opened to Stack/Box')]);
  });
});
