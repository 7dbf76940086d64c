import { ApiObject } from 'cdk8s';
import { QUOTING_CASES } from './quoting-cases';
import { addRules as addGcpRules } from '../gcp/guardrails-cases';
import { addRules } from './ready-made/cases';
import { mayBeSecret } from '../../src/checks/guardrail/quoting';
import { Condition, Field, Guardrail } from '../../src/guardrails';
import { Findings } from '../../src/k8s';
import { synth, testApp } from '../helpers';

test.each(QUOTING_CASES)('at synth: $name', ({ props, object, atSynth }) => {
  const { app, chart } = testApp();
  new Guardrail(chart, 'rule', props);
  new ApiObject(chart, 'subject', object);
  const findings = Findings.of(app).list();
  expect(findings.find(({ id }) => id === 'rule')!.message).toContain(`breaks a guardrail (${atSynth}), so`);
  expect(JSON.stringify(findings)).not.toContain('hunter22');
});

test.each([
  'spec.containers.env.value',
  'spec.containers.command',
  'spec.containers.livenessProbe.httpGet.httpHeaders.value',
  'spec.password.value',
  'spec.masterUserPassword',
  'spec.replicaConfiguration.clientKey',
  'spec.metadataStartupScript',
  'spec.metadata.value',
  'spec.source.helm.parameters.value',
  'spec.postBuild.substitute.DB',
  'spec.values.auth.root',
  'spec.env.labels.a',
  'data.DB_PASS',
  'data.API_KEY',
])('%s may be secret', (path) => expect(mayBeSecret(path.split('.'))).toBe(true));

test.each([
  'spec.name',
  'spec.containers.image',
  'spec.containers.env.valueFrom.secretKeyRef.name',
  'spec.tls.secretName',
  'spec.nodeConfig.machineType',
  'spec.kmsMasterKeyID',
  'spec.tagging.tagSet.value',
  'spec.description',
  'metadata.labels.env',
  'data.LOG_LEVEL',
])('%s is not secret', (path) => expect(mayBeSecret(path.split('.'))).toBe(false));

test('a condition too large to search keeps its plain message', () => {
  const validationOf = (count: number) => {
    const { app, chart } = testApp();
    const parts = Array.from({ length: count }, (_, index) => Condition.equalTo(Field.label(`l${index}`), 'a'));
    new Guardrail(chart, 'rule', { kinds: [{ apiGroup: '', kind: 'Pod' }], condition: Condition.allOf(parts), message: 'label it' });
    return synth(app).get('ValidatingAdmissionPolicy').spec.validations[0];
  };
  expect(Object.keys(validationOf(60))).toContain('messageExpression');
  expect(validationOf(100)).toEqual({ expression: expect.any(String), message: 'label it', reason: 'Forbidden' });
});

test.each([
  ['AWS and Kubernetes', addRules],
  ['Google Cloud', addGcpRules],
])('every ready-made rule for %s is small enough to quote in the cluster', (_, add) => {
  const { app, chart } = testApp();
  add(chart, {});
  const policies = synth(app).all('ValidatingAdmissionPolicy');
  expect(policies.length).toBeGreaterThan(2);
  expect(policies.filter(({ spec }) => !spec.validations[0].messageExpression).map(({ metadata }) => metadata.name)).toEqual([]);
});
