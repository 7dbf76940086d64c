import { Duration, Size, Tags } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import { newSite } from './fixture';

test('one tagged instance, whose user data is in the launch template so that a change replaces it', () => {
  const site = newSite();
  site.single({ roleTagValue: 'builder' });
  const instance = site.only('AWS::EC2::Instance');
  expect(Object.keys(instance).sort()).toEqual(['LaunchTemplate', 'SubnetId', 'Tags']);
  expect(instance.LaunchTemplate.Version['Fn::GetAtt'][1]).toBe('LatestVersionNumber');
  expect(instance.Tags).toContainEqual({ Key: 'keelson:role', Value: 'builder' });
  expect(site.rights()).toEqual(['ec2:CreateTags arn:aws:ec2:eu-west-1:111122223333:instance/*']);
  expect(site.warnings()).toEqual([]);
});

test("the data volume is encrypted, retained, and in the instance's zone", () => {
  const site = newSite();
  site.single({ dataVolume: { size: Size.gibibytes(200) }, vpcSubnets: { availabilityZones: ['eu-west-1b'] } });
  expect(site.all('AWS::EC2::Volume')).toMatchObject([
    {
      Properties: { AvailabilityZone: 'eu-west-1b', Encrypted: true, Size: 200, VolumeType: 'gp3' },
      DeletionPolicy: 'RetainExceptOnCreate',
      UpdateReplacePolicy: 'Retain',
    },
  ]);
  expect(site.only('AWS::EC2::Instance').SubnetId).toBe('subnet-0a1b2c3d4e5f60004');
  expect(site.all('AWS::EC2::VolumeAttachment')).toEqual([]);
});

test('two appliances have different role tags', () => {
  const site = newSite();
  expect(site.single({}, 'A').roleTagValue).not.toBe(site.single({}, 'B').roleTagValue);
  for (const id of ['C', 'D']) site.single({ roleTagValue: 'x' }, id);
  expect(site.template).toThrow('[Stack/D] Stack/C has the role tag "x" too');
});

test('an immutable launch template has another name exactly when its final content differs', () => {
  const nameAfter = (props: object, tag = 'a') => {
    const site = newSite();
    site.single({ immutableLaunchTemplate: true, ...props });
    Tags.of(site.app).add('team', tag);
    return site.only('AWS::EC2::LaunchTemplate').LaunchTemplateName;
  };
  const name = nameAfter({});
  expect(name).toMatch(/^Stack-Box-LaunchTemplate-\w+-[0-9a-f]{16}$/);
  expect(nameAfter({ openToWorld: [ec2.Port.HTTPS] })).toBe(name);
  expect(new Set([name, nameAfter({}, 'b'), nameAfter({ plan: { units: [{ name: 'app.service' }] } })]).size).toBe(3);
  expect(nameAfter({ immutableLaunchTemplate: undefined })).toBeUndefined();
});

test.each<[object, string]>([
  [{ terminationPolicies: ['Default'] }, 'terminationPolicies would be ignored because a single appliance has no group'],
  [{ warmPool: {}, maxCapacity: 2 }, '2 problems:\n  [Stack/Box] maxCapacity would be ignored because a single appliance has no group'],
  [{ roleTagValue: 'builder-*' }, 'roleTagValue "builder-*" is not letters'],
  [{ plan: { setupSteps: [{ name: 'slow', script: 'true', timeout: Duration.minutes(40) }] } }, 'is waited for 840 seconds'],
  [{ dataVolume: {} }, 'dataVolume.size is required'],
  [{ dataVolume: { size: Size.mebibytes(1500) } }, 'is not whole gibibytes'],
  [
    { dataVolume: { size: Size.gibibytes(1) }, blockDevices: [{ deviceName: '/dev/sdf', volume: ec2.BlockDeviceVolume.ebs(8) }] },
    'two volumes have the device "/dev/sdf"',
  ],
])('refusal %#', (props, message) => {
  expect(() => newSite().single(props)).toThrow(message);
});
