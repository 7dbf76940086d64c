import * as fs from 'fs';
import * as os from 'os';
import * as path from 'path';
import { App, CfnResource, Stack } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import { IConstruct } from 'constructs';
import { Statement, statementsOf } from '../aws/iam';
import { resolve, Scope, Template } from '../aws/intrinsics';
import { ACCOUNT, REGION } from '../aws/moto';
import { Resource } from '../aws/resources';

/** The props that every appliance requires. */
export interface Basics {
  readonly vpc: ec2.IVpc;
  readonly instanceType: ec2.InstanceType;
  readonly machineImage: ec2.IMachineImage;
}

/** Fills a stack, and returns the appliance to boot. */
export type Build = (stack: Stack, basics: Basics) => IConstruct;

/** What one appliance's instances get from a deployed stack. */
export interface Deployment {
  readonly template: Template;
  readonly userData: Buffer;
  readonly profileArn: string;
  readonly statements: Statement[];
  readonly tags: Record<string, string>;
  /** The uploaded assets, by `bucket/key`. */
  readonly assets: Map<string, Buffer>;
  readonly group?: Group;
}

export interface Group {
  readonly name: string;
  readonly arn: string;
  /** The name of the launch hook. */
  readonly hook?: string;
  readonly min: number;
  readonly max: number;
  desired: number;
}

const PSEUDO: Record<string, string> = {
  'AWS::AccountId': ACCOUNT,
  'AWS::Region': REGION,
  'AWS::Partition': 'aws',
  'AWS::URLSuffix': 'amazonaws.com',
  'AWS::StackName': 'Lab',
  'AWS::StackId': `arn:aws:cloudformation:${REGION}:${ACCOUNT}:stack/Lab/1`,
};

/** A resource is named by its name property, else by its logical id. `values` overrides a `Ref` or a `LogicalId.Attribute`. */
function scopeOf(template: Template, values: Record<string, string>): Scope {
  const scope: Scope = {
    template,
    ref(name) {
      const { Type, Properties = {} } = template.Resources![name] ?? { Type: '' };
      const own = resolve(Properties[`${Type.split('::')[2]}Name`] ?? Properties.Name, scope);
      return values[name] ?? PSEUDO[name] ?? template.Parameters?.[name]?.Default ?? own ?? name.toLowerCase();
    },
    attribute(logicalId, name) {
      const [, service, type] = template.Resources![logicalId].Type.toLowerCase().split('::');
      const id = scope.ref(logicalId);
      const arn = service === 's3' ? `arn:aws:s3:::${id}` : `arn:aws:${service}:${REGION}:${ACCOUNT}:${type}/${id}`;
      return values[`${logicalId}.${name}`] ?? (name === 'Arn' ? arn : `${id}.${name.toLowerCase()}`);
    },
    importValue: (name) => values[name] ?? name,
  };
  return scope;
}

function assetsIn(outdir: string, scope: Scope): Map<string, Buffer> {
  const { files } = JSON.parse(fs.readFileSync(path.join(outdir, 'Lab.assets.json'), 'utf8'));
  const assets = new Map<string, Buffer>();
  for (const { source, destinations } of Object.values<any>(files).filter((file) => file.source.packaging === 'file')) {
    for (const { bucketName, objectKey } of Object.values<any>(destinations)) {
      assets.set(resolve({ 'Fn::Sub': `${bucketName}/${objectKey}` }, scope), fs.readFileSync(path.resolve(outdir, source.path)));
    }
  }
  return assets;
}

function groupOf({ id, properties }: Resource): Group {
  const hooks: Record<string, string>[] = properties.LifecycleHookSpecificationList ?? [];
  return {
    name: id,
    arn: `arn:aws:autoscaling:${REGION}:${ACCOUNT}:autoScalingGroup:00000000-0000-0000-0000-000000000000:autoScalingGroupName/${id}`,
    hook: hooks.find(({ LifecycleTransition }) => LifecycleTransition.endsWith('LAUNCHING'))?.LifecycleHookName,
    min: Number(properties.MinSize),
    max: Number(properties.MaxSize),
    desired: Number(properties.DesiredCapacity ?? properties.MinSize),
  };
}

/** Synthesizes a stack named `Lab`, and reads from its output alone what EC2 would. */
export function deploy(build: Build, values: Record<string, string> = {}): Deployment {
  const outdir = fs.mkdtempSync(path.join(os.tmpdir(), 'keelson-cdk-'));
  try {
    const app = new App({ outdir, treeMetadata: false, stackTraces: false });
    const stack = new Stack(app, 'Lab');
    const appliance = build(stack, {
      vpc: ec2.Vpc.fromVpcAttributes(stack, 'LabVpc', {
        vpcId: 'vpc-0123456789abcdef0',
        availabilityZones: [`${REGION}a`],
        privateSubnetIds: ['subnet-0123456789abcdef0'],
      }),
      instanceType: new ec2.InstanceType('m7i.large'),
      machineImage: ec2.MachineImage.genericLinux({ [REGION]: 'ami-0123456789abcdef0' }),
    });
    const template: Template = app.synth().getStackByName('Lab').template;
    const scope = scopeOf(template, values);
    const resources = Object.entries(template.Resources!).map(([logicalId, definition]): Resource => ({
      type: definition.Type,
      logicalId,
      id: scope.ref(logicalId) as string,
      attributes: { Arn: scope.attribute(logicalId, 'Arn') },
      properties: resolve(definition.Properties ?? {}, scope),
      definition,
    }));
    const ownIds = appliance.node
      .findAll()
      .filter(CfnResource.isCfnResource)
      .map((resource) => stack.resolve(resource.logicalId));
    const own = (type: string) => resources.find((resource) => resource.type === type && ownIds.includes(resource.logicalId));

    const data = own('AWS::EC2::LaunchTemplate')!.properties.LaunchTemplateData;
    const group = own('AWS::AutoScaling::AutoScalingGroup');
    const holder = group ?? own('AWS::EC2::Instance')!;
    const names = [data.IamInstanceProfile?.Arn, data.IamInstanceProfile?.Name, holder.properties.IamInstanceProfile];
    const profile = resources.find(({ id, attributes }) => names.includes(id) || names.includes(attributes.Arn))!;
    const tags = [
      ...(data.TagSpecifications?.find(({ ResourceType }: any) => ResourceType === 'instance')?.Tags ?? []),
      ...(holder.properties.Tags ?? []),
      { Key: 'aws:cloudformation:stack-name', Value: PSEUDO['AWS::StackName'] },
      { Key: 'aws:cloudformation:stack-id', Value: PSEUDO['AWS::StackId'] },
      { Key: 'aws:cloudformation:logical-id', Value: holder.logicalId },
    ];
    const userData = Buffer.from(data.UserData, 'base64');
    if (userData.length > 16_384) throw new Error(`EC2 would refuse user data of ${userData.length} bytes`);
    return {
      template,
      userData,
      profileArn: profile.attributes.Arn,
      statements: statementsOf(resources, resources.find(({ id }) => id === profile.properties.Roles[0])!.attributes.Arn),
      tags: Object.fromEntries(tags.map(({ Key, Value }) => [Key, Value])),
      assets: assetsIn(outdir, scope),
      group: group && groupOf(group),
    };
  } finally {
    fs.rmSync(outdir, { recursive: true, force: true });
  }
}
