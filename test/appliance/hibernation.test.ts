import { CfnParameter } from 'aws-cdk-lib';
import * as autoscaling from 'aws-cdk-lib/aws-autoscaling';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import { newSite } from './fixture';

const warmPool = { poolState: autoscaling.PoolState.HIBERNATED };
const root = (size: number, deviceName = '/dev/xvda') => ({ blockDevices: [{ deviceName, volume: ec2.BlockDeviceVolume.ebs(size) }] });

function pool(type: string, props: object = {}) {
  const site = newSite();
  site.group({ instanceType: new ec2.InstanceType(type), warmPool, ...props });
  return site;
}

test.each<[string, object]>([
  ['t4g.medium', {}],
  ['c7i.large', {}],
  ['m7g.large', root(16)],
  ['m7g.large', { ...root(16, '/dev/sda1'), rootDeviceName: '/dev/sda1' }],
  ['q9z.large', root(16)],
  ['r7g.16xlarge', { warmPool: {} }],
])('%s has room with %j', (type, props) => {
  expect(pool(type, props).warnings()).toEqual([]);
});

test.each<[string, object, string]>([
  ['m7g.large', {}, "8 GiB of memory of m7g.large beside the system, but it has the image's size, which is usually 8 GiB"],
  ['m7g.large', root(100, '/dev/sdf'), 'list /dev/xvda in blockDevices with 16 GiB'],
  ['m7g.large', root(9), 'but it has 9 GiB'],
  ['t4g.small', { fallbackInstanceTypes: [new ec2.InstanceType('r7g.large')] }, '16 GiB of memory of r7g.large'],
  ['q9z.large', {}, 'must hold the memory of q9z.large'],
])('%s is warned of with %j', (type, props, message) => {
  expect(pool(type, props).warnings()).toEqual([expect.stringContaining(message)]);
});

test.each<[string, object, string]>([
  ['m7g.large', root(8), 'but it has 8 GiB; list /dev/xvda in blockDevices with 16 GiB'],
  ['r7g.8xlarge', root(500), 'r7g.8xlarge cannot hibernate'],
  ['c6g.metal', root(500), 'c6g.metal cannot hibernate'],
])('%s is refused with %j', (type, props, message) => {
  expect(pool(type, props).template).toThrow(message);
});

test('a pool that is added later is judged too', () => {
  const site = newSite();
  site.group({ instanceType: new ec2.InstanceType('r7g.large'), ...root(10) }).autoScalingGroup.addWarmPool(warmPool);
  expect(site.template).toThrow('16 GiB of memory of r7g.large');
});

test('a size that only CloudFormation knows passes', () => {
  const site = newSite();
  const size = new CfnParameter(site.stack, 'Size', { type: 'Number' }).valueAsNumber;
  site.group({ instanceType: new ec2.InstanceType('r7g.large'), warmPool, ...root(size) });
  expect(site.warnings()).toEqual([]);
});
