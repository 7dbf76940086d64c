import { addObject, errorOf, synth, testApp } from '../../helpers';

function annotated(text: string) {
  const { app, chart } = testApp();
  addObject(chart, 'v1', 'ConfigMap', 'a', { metadata: { annotations: { note: text } } });
  return app;
}

test.each([
  ['\ta\nb\n', 'a tab at the start of a text of several lines'],
  ['ok \ud83d', 'half of a character (U+D83D)'],
  ['\ude00', 'half of a character (U+DE00)'],
  ['a\u0085', 'the character U+0085'],
])('the annotation %j is refused', (text, why) => {
  expect(errorOf(() => annotated(text).synth())).toContain(`has ${why} at metadata.annotations.note`);
});

test.each(['\ta', 'a\n\tb', '\ta \nb', 'ok 😀'])('the annotation %j is written', (text) => {
  expect(synth(annotated(text)).get('ConfigMap').metadata.annotations.note).toBe(text);
});
