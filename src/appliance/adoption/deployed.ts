import { nonBlank, struct } from '../../common/formats';
import { Data, isPlainObject } from '../../common/objects';
import { Problems, show } from '../../common/problems';
import { readText } from '../../common/text-file';
import { AdoptionOptions } from '../group-props';
import { LAUNCHING } from '../launch-hook';
import { localFile } from '../plan/local-file';
import { referencesIn } from '../template';

/** A resource of the deployed template. */
export interface Part {
  readonly id: string;
  readonly resource: Data;
  readonly properties: Data;
}

/** A deployed group, and the resources that an appliance has too. */
export interface Deployed {
  readonly all: Part[];
  readonly group: Part;
  readonly launchTemplate: Part;
  readonly profile: Part;
  readonly role: Part;
  /** Every security group of the template that the instances have. */
  readonly securityGroups: Part[];
  /** The one that becomes the appliance's own, if it has one. */
  readonly securityGroup?: Part;
  /** The inline policies that are resources of their own. */
  readonly policies: Part[];
  /** The launch hooks that are resources of their own. */
  readonly hooks: Part[];
  readonly warmPool?: Part;
}

interface Adopter {
  readonly hasOwnSecurityGroup: boolean;
}

export function readDeployed(problems: Problems, adopt: AdoptionOptions, adopter: Adopter): Deployed | undefined {
  if (!problems.check('adopt', adopt, struct)) return undefined;
  const usable = [
    problems.require('adopt.templateFile', adopt.templateFile, localFile),
    problems.check('adopt.logicalId', adopt.logicalId, nonBlank),
  ];
  if (!usable.every(Boolean)) return undefined;
  try {
    return findGroup(readParts(adopt.templateFile), adopter, adopt.logicalId);
  } catch (error) {
    problems.add(`adopt.templateFile ${show(adopt.templateFile)} ${(error as Error).message}`);
    return undefined;
  }
}

function readParts(file: string): Part[] {
  const parse = (text: string) => {
    try {
      return JSON.parse(text);
    } catch {
      throw new Error(
        'is not JSON; save the output of `aws cloudformation get-template`, or convert a YAML template with `rain fmt --json`',
      );
    }
  };
  const content = parse(readText(file));
  // The AWS CLI wraps the template, and the API gives it as a string.
  const body = content?.TemplateBody ?? content;
  const resources = (typeof body === 'string' ? parse(body) : body)?.Resources;
  if (!isPlainObject(resources)) throw new Error('has no Resources; give the template of the deployed stack');
  return Object.entries(resources).map(([id, resource]) => ({ id, resource, properties: resource?.Properties ?? {} }));
}

function findGroup(all: Part[], { hasOwnSecurityGroup }: Adopter, logicalId?: string): Deployed {
  const ofType = (type: string) => all.filter(({ resource }) => resource?.Type === `AWS::${type}`);
  const groups = ofType('AutoScaling::AutoScalingGroup');
  const chosen = groups.filter(({ id }) => id === (logicalId ?? id));
  if (groups.length === 0) throw new Error('has no Auto Scaling group; give the template of the stack that has it');
  if (chosen.length !== 1) throw new Error(`has the groups ${groups.map(({ id }) => id).join(', ')}; set adopt.logicalId to one of them`);
  const [group] = chosen;
  if (group.properties.LaunchConfigurationName) {
    throw new Error(`launches ${group.id} from a launch configuration; move it to a launch template and deploy, then adopt it`);
  }

  const referred = (value: unknown, type: string) =>
    referencesIn(value).flatMap((reference) => ofType(type).filter(({ id }) => id === reference));
  const follow = (from: Part, value: unknown, type: string) => {
    const found = referred(value, type);
    if (found.length === 0) {
      throw new Error(`has no AWS::${type} that ${from.id} refers to; import it into the stack and deploy, then adopt the group`);
    }
    return found[0];
  };
  const attachedTo = (part: Part, type: string, property: string) =>
    ofType(type).filter(({ properties }) => referencesIn(properties[property]).includes(part.id));

  const launchTemplate = follow(group, group.properties, 'EC2::LaunchTemplate');
  const data = launchTemplate.properties.LaunchTemplateData ?? {};
  const profile = follow(launchTemplate, data.IamInstanceProfile, 'IAM::InstanceProfile');
  const role = follow(profile, profile.properties.Roles, 'IAM::Role');
  const securityGroups = referred([data.SecurityGroupIds, data.NetworkInterfaces], 'EC2::SecurityGroup');
  if (hasOwnSecurityGroup && securityGroups.length === 0) {
    throw new Error(`has no AWS::EC2::SecurityGroup that ${launchTemplate.id} refers to; list the instances' groups in securityGroups`);
  }
  return {
    all,
    group,
    launchTemplate,
    profile,
    role,
    securityGroups,
    securityGroup: hasOwnSecurityGroup ? securityGroups[0] : undefined,
    policies: [
      ...attachedTo(role, 'IAM::Policy', 'Roles').filter(
        ({ properties: { Roles, Users, Groups } }) => Roles.length === 1 && !Users && !Groups,
      ),
      ...attachedTo(role, 'IAM::RolePolicy', 'RoleName'),
    ],
    hooks: attachedTo(group, 'AutoScaling::LifecycleHook', 'AutoScalingGroupName').filter(
      ({ properties }) => properties.LifecycleTransition === LAUNCHING,
    ),
    warmPool: attachedTo(group, 'AutoScaling::WarmPool', 'AutoScalingGroupName')[0],
  };
}
