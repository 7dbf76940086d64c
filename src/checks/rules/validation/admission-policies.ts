// Validating admission policies and their bindings. Their CEL is not compiled.
import { all, atLeastOne, choice, each, fields, filled, is, needs, unique } from './checks';
import { Check, Inspection } from './inspection';
import { selector } from './metadata';
import { qualifiedName, subdomain } from './values';
import { matching } from '../../../common/formats';
import * as k8s from '../../../manifest/types';

function wildcardStandsAlone(items: readonly string[], at: Inspection): void {
  if (items.length > 1 && items.includes('*')) at.refuse(`has "*" beside other items in ${at.field}`, 'keep only "*", or only the others');
}

const rules: Check<readonly k8s.NamedRuleWithOperations[]> = each(
  fields(
    {
      operations: each(filled(choice('CREATE', 'UPDATE', 'DELETE', 'CONNECT', '*')), wildcardStandsAlone),
      apiGroups: wildcardStandsAlone,
      apiVersions: each(filled(), wildcardStandsAlone),
      resources: each(filled()),
      scope: filled(choice('Cluster', 'Namespaced', '*')),
    },
    needs('operations', 'apiGroups', 'apiVersions', 'resources'),
  ),
);

const match: Check<k8s.MatchResources> = fields({
  matchPolicy: filled(choice('Exact', 'Equivalent')),
  namespaceSelector: selector,
  objectSelector: selector,
  resourceRules: rules,
  excludeResourceRules: rules,
});

const oneLine = is((message) => (/[\r\n]/.test(message.trim()) ? 'has several lines; write one' : undefined));

export const admissionPolicy: Check<k8s.ValidatingAdmissionPolicySpec> = fields(
  {
    failurePolicy: filled(choice('Fail', 'Ignore')),
    matchConstraints: all(match, needs('resourceRules')),
    matchConditions: each(
      fields({ name: qualifiedName }, needs('name', 'expression')),
      unique('name', ({ name }) => name),
    ),
    variables: each(
      fields(
        { name: is(matching(/^[_a-zA-Z]\w*$/, 'a name in CEL: use letters, digits and "_", and no digit first')) },
        needs('name', 'expression'),
      ),
    ),
    validations: each(
      fields(
        { message: oneLine, reason: filled(choice('Unauthorized', 'Forbidden', 'Invalid', 'RequestEntityTooLarge')) },
        needs('expression'),
      ),
    ),
  },
  needs('matchConstraints'),
  atLeastOne('validations', 'auditAnnotations'),
);

function deniesOrWarns(actions: readonly string[], at: Inspection): void {
  if (actions.includes('Deny') && actions.includes('Warn')) at.refuse(`has both Deny and Warn in ${at.field}`, 'keep only one');
}

export const admissionPolicyBinding: Check<k8s.ValidatingAdmissionPolicyBindingSpec> = fields(
  {
    policyName: subdomain,
    matchResources: match,
    validationActions: each(
      filled(choice('Deny', 'Warn', 'Audit')),
      unique('action', (action) => action),
      deniesOrWarns,
    ),
  },
  needs('policyName', 'validationActions'),
);
