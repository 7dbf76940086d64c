import * as autoscaling from 'aws-cdk-lib/aws-autoscaling';
import { instanceType } from './appliance-checks';
import { GroupApplianceProps } from './group-props';
import { hookTimeout, LAUNCHING } from './launch-hook';
import { having, known } from './plan/formats';
import { orToken } from '../aws/core/props';
import { boolean, integer, matching, oneOf, struct } from '../common/formats';
import { Data, pick } from '../common/objects';
import { Format, Problems, show } from '../common/problems';

const { CUSTOM_LAMBDA_FUNCTION, DEFAULT, OLDEST_LAUNCH_CONFIGURATION } = autoscaling.TerminationPolicy;

const POOL_NEEDS_HOOK = 'a warm pool needs the launch hook, or instances are stopped half set up';

const hookName: Format = known(matching(/^[\w/-]+$/, 'a name of letters, digits and "_/-"', 255));

const functionArn: Format = orToken(
  matching(/^arn:[\w-]+:lambda:[\w-]+:\d{12}:function:[\w-]+(:[\w-]+)?$/, 'the ARN of a function, a version or an alias, without $LATEST'),
);

export interface Capacity {
  readonly minCapacity: number;
  readonly desiredCapacity: number;
  readonly maxCapacity: number;
}

export function capacityOf({ minCapacity = 1, desiredCapacity, maxCapacity }: Partial<Capacity>): Capacity {
  const desired = desiredCapacity ?? minCapacity;
  return { minCapacity, desiredCapacity: desired, maxCapacity: maxCapacity ?? Math.max(desired, 1) };
}

export function checkGroup(problems: Problems, props: GroupApplianceProps, capacity: Capacity): void {
  problems.check('groupName', props.groupName, known(matching(/^[\w.@+=/-]+$/, 'a name of letters, digits and "_.@+=/-"', 255)));
  problems.check('updatePolicy', props.updatePolicy, having('_renderUpdatePolicy', 'an autoscaling.UpdatePolicy'));
  problems.check('healthChecks', props.healthChecks, having('types', 'an autoscaling.HealthChecks'));

  problems.ignored(pick(props, ['roleTagKey', 'roleTagValue', 'dataVolume', 'immutableLaunchTemplate']), 'only a SingleAppliance has it');

  const counts = (['minCapacity', 'desiredCapacity', 'maxCapacity'] as const).map((prop) =>
    problems.check(prop, props[prop], known(integer(0))),
  );
  const { minCapacity, desiredCapacity, maxCapacity } = capacity;
  if (counts.every(Boolean) && (minCapacity > desiredCapacity || desiredCapacity > maxCapacity)) {
    problems.add(
      `minCapacity ${minCapacity}, desiredCapacity ${desiredCapacity} and maxCapacity ${maxCapacity} are out of order; none may exceed the next`,
    );
  }
  checkTypes(problems, props);
  checkHook(problems, props);
  checkPool(problems, props);
  checkTermination(problems, props);
}

function checkTermination(problems: Problems, props: GroupApplianceProps): void {
  if (!problems.checkEach('terminationPolicies', props.terminationPolicies, oneOf(autoscaling.TerminationPolicy))) return;
  const policies = props.terminationPolicies ?? [];
  policies.forEach((policy, index) => {
    problems.check(`terminationPolicies[${index}]`, policy, policyAfter(policies.slice(0, index), props));
  });

  const prop = 'terminationPolicyCustomLambdaFunctionArn';
  if (policies.includes(CUSTOM_LAMBDA_FUNCTION)) problems.require(prop, props[prop], functionArn);
  else problems.ignored({ [prop]: props[prop] }, 'terminationPolicies lacks CUSTOM_LAMBDA_FUNCTION');
}

function policyAfter(earlier: autoscaling.TerminationPolicy[], { adopt }: GroupApplianceProps): Format {
  return (policy) => {
    if (earlier.includes(policy)) return 'is repeated; list each policy once';
    if (policy === CUSTOM_LAMBDA_FUNCTION && earlier.length > 0) return 'must come first; move it there';
    if (earlier.includes(DEFAULT)) return 'would be ignored because DEFAULT always decides; put DEFAULT last';
    // An adopted group may still have instances from a launch configuration.
    if (policy !== OLDEST_LAUNCH_CONFIGURATION || adopt) return undefined;
    return 'would be ignored because an appliance has no launch configuration; use OLDEST_LAUNCH_TEMPLATE';
  };
}

function checkTypes(problems: Problems, { instanceType: first, fallbackInstanceTypes }: GroupApplianceProps): void {
  if (!problems.checkEach('fallbackInstanceTypes', fallbackInstanceTypes, instanceType) || !first || instanceType(first)) return;
  const seen = [first.toString()];
  for (const type of fallbackInstanceTypes ?? []) {
    const name = show(type.toString());
    if (seen.includes(type.toString())) problems.add(`fallbackInstanceTypes repeats ${name}; list each type once`);
    if (type.architecture !== first.architecture) {
      problems.add(`fallbackInstanceTypes has ${name}, which is ${type.architecture}; the one image needs ${first.architecture} types`);
    }
    seen.push(type.toString());
  }
}

function checkHook(problems: Problems, { launchHook, warmPool }: GroupApplianceProps): void {
  if (!problems.check('launchHook', launchHook, (value) => struct(value) && 'is not an object; to have none, give { enabled: false }')) {
    return;
  }
  const { enabled, name, timeout, defaultResult } = launchHook ?? {};
  problems.check('launchHook.name', name, hookName);
  problems.check('launchHook.enabled', enabled, boolean);
  problems.check('launchHook.timeout', timeout, hookTimeout);
  problems.check('launchHook.defaultResult', defaultResult, oneOf(autoscaling.DefaultResult));
  if (enabled !== false) return;
  problems.ignored(
    { 'launchHook.name': name, 'launchHook.timeout': timeout, 'launchHook.defaultResult': defaultResult },
    'launchHook.enabled is false',
  );
  if (warmPool) problems.add(`${POOL_NEEDS_HOOK}; remove warmPool or launchHook.enabled`);
}

function checkPool(problems: Problems, { warmPool }: GroupApplianceProps): void {
  if (!problems.check('warmPool', warmPool, (value) => struct(value) && 'is not an object; for the defaults, give {}') || !warmPool) return;
  problems.check('warmPool.minSize', warmPool.minSize, integer(0));
  problems.check('warmPool.maxGroupPreparedCapacity', warmPool.maxGroupPreparedCapacity, integer(-1));
  problems.check('warmPool.poolState', warmPool.poolState, oneOf(autoscaling.PoolState));
  problems.check('warmPool.reuseOnScaleIn', warmPool.reuseOnScaleIn, boolean);
}

/** What is wrong with the group in the final template, given the resources that refer to it and whether it is adopted verbatim. */
export function groupOutputProblems({ Properties, UpdatePolicy }: Data, attached: Data[], verbatim: boolean): string[] {
  const hooks = [...(Properties.LifecycleHookSpecificationList ?? []), ...attached.map((resource) => resource.Properties)];
  const hasHook = hooks.some(({ LifecycleTransition }) => LifecycleTransition === LAUNCHING);
  const hasPool = attached.some(({ Type }) => Type === autoscaling.CfnWarmPool.CFN_RESOURCE_TYPE_NAME);
  return [
    ...(hasPool && !hasHook ? [`${POOL_NEEDS_HOOK}; remove the pool, or keep the hook`] : []),
    ...(hasPool && UpdatePolicy?.AutoScalingRollingUpdate && !verbatim
      ? ['a rolling update leaves the warm pool on the old image; use an instance refresh']
      : []),
    ...(UpdatePolicy?.AutoScalingRollingUpdate?.WaitOnResourceSignals && !verbatim
      ? ['the rolling update waits for signals, which the boot agent does not send; use an instance refresh, which waits for the hook']
      : []),
    ...(Properties.AutoScalingGroupName && UpdatePolicy?.AutoScalingReplacingUpdate?.WillReplace
      ? ['a replacing update cannot replace a group that has a name; use an instance refresh']
      : []),
  ];
}
