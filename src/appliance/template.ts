import { CfnMapping, CfnResource, Stack } from 'aws-cdk-lib';
import { IConstruct } from 'constructs';
import { fragmentOf } from '../aws/core/stack-graph';
import { Data, isPlainObject } from '../common/objects';

/** The mappings in which a piece of the stack's template looks something up. */
export function mappingsOf(stack: Stack, value: Data): Data[] {
  const text = JSON.stringify(value);
  return stack.node
    .findAll()
    .filter((one): one is CfnMapping => one instanceof CfnMapping && one.stack === stack)
    .filter(({ logicalId }) => text.includes(`"Fn::FindInMap":["${stack.resolve(logicalId)}"`))
    .map(fragmentOf);
}

export function cfnOf(construct: IConstruct): CfnResource {
  return (CfnResource.isCfnResource(construct) ? construct : construct.node.defaultChild) as CfnResource;
}

export function logicalIdOf(construct: IConstruct): string {
  return Stack.of(construct).resolve(cfnOf(construct).logicalId);
}

/** The resources of one template, without those of nested stacks. */
export function resourcesOf(stack: Stack): CfnResource[] {
  return stack.node.findAll().filter((one): one is CfnResource => CfnResource.isCfnResource(one) && one.stack === stack);
}

/** The logical ids to which a piece of a template refers. */
export function referencesIn(value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap(referencesIn);
  if (!isPlainObject(value)) return [];
  const target = value.Ref ?? [value['Fn::GetAtt']].flat()[0];
  return typeof target === 'string' ? [target.split('.')[0]] : Object.values(value).flatMap(referencesIn);
}
