// Holds `keelson diff` to what real Flux did. No program runs here.
import * as k8s from '../../../src/k8s';
import { synth, testApp } from '../../helpers';
import { changeBetween, editsOf, loadRecording, observedVerdict, predictedVerdict } from '../../recordings/flux';
import { Kit } from '../../recordings/flux/kit';
import { Scenario, SCENARIOS } from '../../recordings/flux/scenarios';

const RECORDING = loadRecording();

function outputOf(name: string, build: Scenario['first']): string {
  const { app, chart } = testApp({ delivery: k8s.Delivery.flux({ path: 'clusters/lab/platform', name }) });
  build(new Kit(chart, app, name, 'https://charts.example.com'));
  synth(app);
  return app.outdir;
}

describe.each(Object.entries(SCENARIOS))('%s', (name, { first, changes }) => {
  const builds = [first, ...Object.values(changes)];

  test.each(Object.keys(changes).map((what, index) => ({ what, index })))('$what', ({ what, index }) => {
    const change = changeBetween(outputOf(name, builds[index]), outputOf(name, builds[index + 1]));
    const observed = RECORDING[name][what];
    expect(editsOf(change)).toEqual(observed.edits);
    expect(predictedVerdict(change, observed.made)).toEqual(observedVerdict(observed));
  });
});

test('the recording has every outcome, and changes that are harmless', () => {
  const verdicts = Object.values(RECORDING).flatMap(Object.values).map(observedVerdict);
  const outcomes = verdicts.map(({ lost, hanging, lacking, stuck }) => ({ lost, hanging, lacking, stuck: stuck ? [stuck] : [] }));
  for (const outcome of ['lost', 'hanging', 'lacking', 'stuck'] as const) {
    expect(outcomes.filter((one) => one[outcome].length > 0)).not.toEqual([]);
  }
  expect(outcomes.filter((one) => Object.values(one).flat().length === 0).length).toBeGreaterThan(10);
});
