import { Construct } from 'constructs';
import { checkFirst } from './arguments';
import { RequiredLabelsProps } from './props';
import { labelKey } from '../../common/names';
import { show } from '../../common/problems';
import { checkSpellingFirst } from '../../k8s/core/props';
import { Condition } from '../condition';
import { Field } from '../field';
import { Guardrail } from '../guardrail';
import { requireList } from '../operands';

/** Every object of some kinds has certain labels. Those of a workload's pod template do not count. */
export class RequiredLabels extends Guardrail {
  constructor(scope: Construct, id: string, props: RequiredLabelsProps) {
    checkSpellingFirst(scope, id, 'guardrails.RequiredLabelsProps', props);
    checkFirst(scope, id, (problems) => requireList(problems, 'labels', props?.labels, labelKey));
    super(scope, id, {
      ...props,
      condition: Condition.allOf(props.labels.map((key) => Condition.notEmpty(Field.label(key)))),
      message: `give a value to each of the labels ${show(props.labels)}`,
    });
  }
}
