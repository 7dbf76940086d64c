import { CfnElement, CfnResource, Stack } from 'aws-cdk-lib';
import { Data } from '../../common/objects';

/** An element's share of the template, with every override applied. The CDK has no public way to ask. */
export function fragmentOf(element: CfnElement): Data {
  return element.stack.resolve((element as unknown as { _toCloudFormation(): unknown })._toCloudFormation());
}

/** A resource as the template will have it. */
export function rendered(resource: CfnResource): Data {
  return { Properties: {}, ...(Object.values(fragmentOf(resource).Resources ?? {})[0] as Data) };
}

/**
 * The order in which CloudFormation creates a stack's resources, and in reverse deletes them. Use it in a validation: before
 * that, resources may be missing, dependencies between constructs are not yet on their resources, and lazy values would freeze.
 */
export class StackGraph {
  private readonly byLogicalId = new Map<string, CfnResource>();
  private readonly prerequisites = new Map<CfnResource, Set<CfnResource>>();

  constructor(stack: Stack) {
    for (const construct of stack.node.findAll()) {
      if (CfnResource.isCfnResource(construct) && construct.stack === stack) {
        this.byLogicalId.set(stack.resolve(construct.logicalId), construct);
      }
    }
  }

  /** Those without a condition, as nothing may depend on a resource that might not be created. */
  public certainResources(): CfnResource[] {
    return [...this.byLogicalId.values()].filter((resource) => !resource.cfnOptions.condition);
  }

  /** Makes a resource wait for each of the others, except those that already wait for it, which would close a cycle. */
  public order(resource: CfnResource, after: readonly CfnResource[]): void {
    for (const other of after) {
      if (this.waitsFor(other, resource)) continue;
      this.prerequisitesOf(resource).add(other);
      resource.addResourceDependency(other);
    }
  }

  private waitsFor(resource: CfnResource, target: CfnResource): boolean {
    const reached = new Set([resource]);
    for (const next of reached) {
      for (const prerequisite of this.prerequisitesOf(next)) reached.add(prerequisite);
    }
    return reached.has(target);
  }

  private prerequisitesOf(resource: CfnResource): Set<CfnResource> {
    if (!this.prerequisites.has(resource)) {
      const { DependsOn = [], ...rest } = rendered(resource);
      const ids: string[] = [DependsOn, namesIn(rest)].flat();
      this.prerequisites.set(resource, new Set(ids.flatMap((id) => this.byLogicalId.get(id) ?? [])));
    }
    return this.prerequisites.get(resource)!;
  }
}

/** What `Ref`, `Fn::GetAtt` and `Fn::Sub` name in a piece of a template. */
function namesIn(json: unknown): string[] {
  return Array.from(JSON.stringify(json).matchAll(/(?:"Ref":"|"Fn::GetAtt":\[?"|\$\{)(\w+)/g), ([, name]) => name);
}
