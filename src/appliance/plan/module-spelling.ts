import { IConstruct } from 'constructs';
import { ModuleContext } from './module';
import { reportSlips } from '../../aws/core/props';
import { Problems } from '../../common/problems';
import { madeIn, slipsInProps } from '../../common/slips';

/** The appliance that is binding its modules. The context cannot carry it, since a module that wraps another may pass on a copy. */
let binder: IConstruct | undefined;

/** Runs an action that binds modules, whose slips then become findings of this appliance. */
export function bindingFor<T>(appliance: IConstruct, action: () => T): T {
  const outer = binder;
  binder = appliance;
  try {
    return action();
  } finally {
    binder = outer;
  }
}

/** Looks for what would be dropped from a module's props. Call it first in `bind`, with the name of the module's class. */
export function checkModuleSpelling(name: string, props: unknown, context: ModuleContext): void {
  const slips = [
    ...slipsInProps(`${name}.bind`, 'appliance.ModuleContext', context),
    ...slipsInProps(name, `appliance.${name}Props`, props),
  ];
  if (binder) return reportSlips(binder, madeIn(name, slips));

  // Bound by hand, so there is no construct on which an error could wait for synth.
  const problems = new Problems(name);
  for (const { message } of slips.filter(({ isError }) => isError)) problems.add(message);
  problems.throwIfAny();
}
