import { DescribeInstanceTypesCommand } from '@aws-sdk/client-ec2';
import { memoryOf } from '../../../src/appliance/hibernation';
import { describeLive } from '../../lab';
import { AWS, useAws } from '../../lab/aws';

describeLive("the memory that an instance type's name tells", AWS, () => {
  const { moto } = useAws();

  test("is that of EC2's catalogue for every type that can hibernate, or at most 2% less", async () => {
    const { InstanceTypes } = await moto.ec2.send(new DescribeInstanceTypesCommand({}));
    const able = InstanceTypes!.filter(({ HibernationSupported }) => HibernationSupported);
    const wrong = able.filter(({ InstanceType, MemoryInfo }) => {
      const share = (memoryOf(InstanceType!)! * 1024) / MemoryInfo!.SizeInMiB!;
      return !(share >= 0.98 && share <= 1);
    });
    expect(able.length).toBeGreaterThan(500);
    expect(wrong.map(({ InstanceType }) => InstanceType)).toEqual([]);
  });
});
