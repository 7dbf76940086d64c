import * as path from 'path';
import { folderOf, reportOn, SERVICE, streamOf } from './run';

const secret = (body: string, name = 'db') => `apiVersion: v1\nkind: Secret\nmetadata:\n  name: ${name}\n${body}\n`;
const PLAIN = secret('stringData: {password: hunter2}');
const OPERATIONS = '[{op: add, path: /stringData/password, value: hunter2}]';
const TARGET = { kind: 'Secret', name: 'db' };
const kustomization = (fields: object) => ({ 'kustomization.yaml': streamOf([fields]) });
const patch = (text: string) => ({ ...kustomization({ patches: [{ path: 's.yaml' }] }), 's.yaml': text });
const chart = (text: string) => ({ 'Chart.yaml': 'name: a\n', 'templates/s.yaml': text });

function findings(files: Record<string, string>) {
  const folder = folderOf({ 'web.yaml': streamOf([SERVICE]), ...files });
  const report = reportOn(folder);
  expect(JSON.stringify(report)).not.toContain('hunter2');
  return report.findings.map(({ file, line, status, problem }: any) => `${path.relative(folder, file)}:${line} ${status} ${problem}`);
}

test.each([
  ['a patch', { ...patch(PLAIN), 'base.yaml': secret('') }, 's.yaml:1'],
  ['a patch without an extension', { ...kustomization({ patchesStrategicMerge: ['s'] }), s: PLAIN }, 's:1'],
  ['an inline patch', kustomization({ patches: [{ patch: PLAIN, target: TARGET }] }), 'kustomization.yaml:1'],
  ['an older inline patch', kustomization({ patchesStrategicMerge: [PLAIN] }), 'kustomization.yaml:1'],
  ['an inline JSON patch', kustomization({ patches: [{ patch: OPERATIONS, target: TARGET }] }), 'kustomization.yaml:1'],
  [
    'a JSON patch',
    { ...kustomization({ patchesJson6902: [{ path: 'p.yaml', target: TARGET }] }), 'p.yaml': OPERATIONS },
    'kustomization.yaml:1',
  ],
  ['a generator', kustomization({ secretGenerator: [{ name: 'db', literals: ['password=hunter2', 'a="${A}"'] }] }), 'kustomization.yaml:1'],
  ['a file with a templated name', { 's.yaml': `${PLAIN}---\n${secret('', '"{{ name }}"')}` }, 's.yaml:1'],
  ['a file with a document that is no YAML yet', { 's.yaml': `a: [{{ .Values.a }}\n---\n${PLAIN}` }, 's.yaml:3'],
  ['a Secret whose own name is templated', { 's.yaml': secret('data: {password: hunter2}', '{{ .Release.Name }}-db') }, 's.yaml:1'],
  ["a chart's template", chart(`{{- /* a\nb */}}\n{{- if .Values.on }}\n${PLAIN}{{- end }}\n`), 'templates/s.yaml:4'],
])('a password in %s is an error', (_, files, place) => {
  expect(findings(files)).toEqual([`${place} error holds password in the clear`]);
});

test.each([
  ['a patch that removes values', patch(secret('data: {$patch: replace, password: null}'))],
  ['an encrypted patch', patch(secret('data:\n  password: ENC[AES256_GCM,data:abc]\nsops: {version: "3"}'))],
  ['a JSON patch of another kind', kustomization({ patches: [{ patch: OPERATIONS, target: { kind: 'SecretStore' } }] })],
  [
    'templated values',
    chart(secret('stringData:\n  a: {{ .Values.a | quote }}\n  b: "x-{{ .Values.b }}"\n  c: |\n    c:\n    {{ include "c" . }}')),
  ],
  ['a patch that is no YAML', patch('kind: Secret\n\t[')],
])('there is no finding for %s', (_, files) => {
  expect(findings(files)).toEqual([]);
});

test('the patched Secret can acknowledge what its patch holds', () => {
  const base = secret('  annotations: {acknowledge.keelson/plaintext-secret: a demo}');
  expect(findings({ ...patch(PLAIN), 'base.yaml': base })).toEqual(['s.yaml:1 acknowledged holds password in the clear']);
});
