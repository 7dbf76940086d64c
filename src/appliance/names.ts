import { createHash } from 'crypto';
import { ArnFormat, Names, Stack } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import { Construct } from 'constructs';
import { cfnOf, mappingsOf } from './template';
import { rendered } from '../aws/core/stack-graph';

/** A name that no other appliance in the account and region has. It is a physical id, so it must never change. */
export function uniqueName(appliance: Construct, maxLength: number = 200): string {
  return Names.uniqueResourceName(appliance, { maxLength, separator: '-', allowedSpecialCharacters: '-' });
}

/** A new name replaces a launch template, so each content is a resource of its own, which a rollback deletes. */
export function nameByContent(launchTemplate: ec2.LaunchTemplate): void {
  const resource = cfnOf(launchTemplate);
  // Only by the time of validation are tags and references to other stacks what the template will have.
  launchTemplate.node.addValidation({
    validate: () => {
      const properties = { ...rendered(resource).Properties, LaunchTemplateName: undefined };
      // In a stack without a region, the image's id is in a mapping.
      const content = JSON.stringify([properties, ...mappingsOf(resource.stack, properties)]);
      const hash = createHash('sha256').update(content).digest('hex').slice(0, 16);
      // EC2 takes 128 characters.
      resource.addPropertyOverride('LaunchTemplateName', `${uniqueName(launchTemplate, 100)}-${hash}`);
      return [];
    },
  });
}

/** The part before the name is an id that AWS chooses. */
export function groupArn(scope: Construct, name: string): string {
  return Stack.of(scope).formatArn({
    service: 'autoscaling',
    resource: 'autoScalingGroup',
    resourceName: `*:autoScalingGroupName/${name}`,
    arnFormat: ArnFormat.COLON_RESOURCE_NAME,
  });
}
