import { Reference, Stack, Token, TokenComparison, Tokenization } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import { Construct, IConstruct } from 'constructs';

const differ = (one: string, other: string) => Token.compareStrings(one, other) === TokenComparison.DIFFERENT;

/** Says where a peer is, if that is certainly not in this account and region. */
export function otherEnvironment(scope: IConstruct, peer: unknown): string | undefined {
  if (!Construct.isConstruct(peer)) return undefined;
  const [here, there] = [Stack.of(scope), Stack.of(peer)];
  return [there.region, there.account].find((part, index) => differ(part, [here.region, here.account][index]));
}

/** Whether two ids are certainly those of different VPCs. */
export function areDifferentVpcs(one: string, other: string): boolean {
  const isDefinedHere = (id: string) => {
    const token = Tokenization.reverseString(id).firstToken;
    return Reference.isReference(token) && token.target instanceof ec2.CfnVPC;
  };
  return differ(one, other) || (one !== other && isDefinedHere(one) && isDefinedHere(other));
}

/** The selected subnets, or none while the VPC has yet to be looked up. */
export function knownSubnets(vpc: ec2.IVpc, selection?: ec2.SubnetSelection): ec2.ISubnet[] {
  const { subnets, isPendingLookup } = vpc.selectSubnets(selection);
  return isPendingLookup ? [] : subnets;
}

export function isAmong({ subnetId }: ec2.ISubnet, subnets: ec2.ISubnet[]): boolean {
  return subnets.some((other) => other.subnetId === subnetId);
}

/** The zones that are certainly not among the covered ones. */
export function zonesOutside(zones: string[], covered: string[]): string[] {
  return [...new Set(zones)].filter((zone) => covered.every((one) => differ(one, zone)));
}
