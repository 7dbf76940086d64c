// The output that the reference pages show is what the commands print.
import * as path from 'path';
import { App, Stack } from 'aws-cdk-lib';
import { check, folderOf, ingressTo, SERVICE, streamOf } from './run';
import { samplesIn } from '../samples';
import { addSync, deployment, NAMESPACE, syncRole } from '../sources/assemblies';

const shownIn = (page: string) =>
  samplesIn(`docs/reference/${page}`).flatMap(({ language, code }) => (language === 'text' ? code.trim() : []));

test('command-line.md shows what check prints', () => {
  const folder = folderOf({ 'web.yaml': streamOf([SERVICE, ingressTo('web', 81)]) });
  const { output } = check(path.join(folder, 'web.yaml'));
  expect(shownIn('command-line.md')).toEqual([output.replaceAll(folder + path.sep, '').trim()]);
});

test('both-halves.md shows a finding about a template', () => {
  const project = folderOf({ 'shop.yaml': streamOf([NAMESPACE, deployment('orders'), syncRole('order')]) });
  const app = new App({ outdir: path.join(project, 'cdk.out') });
  addSync(new Stack(app, 'Secrets'), { rollout: { deployments: ['order'] } }, 'Database');
  const { output } = check(path.join(project, 'shop.yaml'), app.synth().directory);
  const anyLine = (text: string) => text.replace(/\.json:\d+/g, '.json');
  expect(anyLine(output.replaceAll(project + path.sep, ''))).toContain(anyLine(shownIn('both-halves.md')[0]));
});
