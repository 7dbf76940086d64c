import { execFileSync } from 'child_process';
import * as fs from 'fs';
import * as path from 'path';
import { Parser } from 'commonmark';
import fc from 'fast-check';
import * as yaml from 'js-yaml';
import { linkedPlatform, object, workload } from './linked-platform';
import { fileOf, folderOf, SERVICE, streamOf } from './run';
import { diffCommand } from '../../src/cli/diff';
import { reviewsMarkdown } from '../../src/cli/diff/markdown';
import { reviewOf as wholeReview } from '../../src/cli/diff/review';
import { readVersions } from '../../src/sources/versions';
import { flux, output as outputOf } from '../analysis/diff/lost-and-stuck';
import { Edit, edited, shopExample } from '../analysis/diff/review';
import { addObject, errorOf, readTree, scratch, synth, testApp } from '../helpers';
import { samplesIn } from '../samples';
import { snapshotOf } from '../snapshot';

const FORMATS = ['text', 'markdown', 'json'];

function diff(...args: string[]) {
  const log = jest.spyOn(console, 'log').mockReturnValue();
  try {
    return { code: diffCommand(args), output: log.mock.calls.join('\n') };
  } finally {
    log.mockRestore();
  }
}

const reviewOf = (...args: string[]) => JSON.parse(diff('--format=json', ...args).output);
const filesOf = (...versions: object[][]) => versions.map((objects) => fileOf(streamOf(objects)));
const idsIn = (review: any) => review.effects.map(({ id }: any) => id);

const web = workload('web', 'app', { app: 'web' }, 'main', 8080);
const withImage = (image: string) => edited(web, (m) => (m.container('web').image = image));

describe('the verdict', () => {
  test('identical inputs are no change', () => {
    expect(diff(...filesOf(web, web))).toEqual({ code: 0, output: 'no change; 0 objects added, 0 changed, 0 removed, 3 unchanged' });
  });

  test.each([
    ['1.8.0', '1.9.0_a', 'upgrades the chart cache from 1.8.0 to 1.9.0+a'],
    ['1.10.0', '1.9.0', 'downgrades the chart cache from 1.10.0 to 1.9.0'],
  ])("an OCI chart's tag goes from %s to %s", (from, to, outcome) => {
    const release = (tag: string) => [
      object('source.toolkit.fluxcd.io/v1', 'OCIRepository', 'cache', 'app', {
        spec: { interval: '1h', url: 'oci://registry.example.com/cache', ref: { tag } },
      }),
      object('helm.toolkit.fluxcd.io/v2', 'HelmRelease', 'cache', 'app', {
        spec: { interval: '1h', chartRef: { kind: 'OCIRepository', name: 'cache' } },
      }),
    ];
    expect(diff(...filesOf(release(from), release(to)))).toEqual({ code: 0, output: expect.stringContaining(outcome) });
  });

  test("a new name for Flux's delivery is routine", () => {
    const { code, output } = diff(outputOf(flux('old')), outputOf(flux('new')));
    expect(code).toBe(0);
    expect(output).toContain(
      'Kustomization flux-system/old-apps is deleted, and Kustomization flux-system/new-apps takes its objects over',
    );
  });

  test('the end of a password that YAML took for a key is not shown', () => {
    const reader = edited(web, (m) => (m.container('web').envFrom = [{ secretRef: { name: 'a' } }]));
    const withPassword = (value: string) =>
      fileOf(
        `${streamOf(reader)}\n---\n{ apiVersion: v1, kind: Secret, metadata: { name: a, namespace: app }, stringData: { password: ${value} } }`,
      );
    const { output } = diff('--format=json', withPassword('abc'), withPassword('abc,hunter2'));
    expect(output).toContain('config-under-pods');
    expect(output).not.toContain('hunter2');
  });

  test('an image is not masked for a password of the same name, which would give that away', () => {
    const database = (image: string) =>
      edited(withImage(image), (m) => (m.container('web').env = [{ name: 'POSTGRES_PASSWORD', value: 'postgres' }]));
    expect(diff(...filesOf(database('postgres:15'), database('postgres:17'))).output).toContain('with postgres:17 in place of 15');
  });

  test('a routine change exits with 0, and lists what no effect is about', () => {
    const after = edited(withImage('example/web:2.0.0'), (m) => (m.get('Service', 'web').metadata.labels = { team: 'a' }));
    const { code, output } = diff(...filesOf(web, [...after, SERVICE]));
    expect(code).toBe(0);
    expect(output.split('\n')).toEqual([
      'Routine',
      '  Deployment app/web restarts its pods with example/web:2.0.0 in place of 1.4.2 (image-changed)',
      '',
      'The rest (2 objects)',
      '  Service default/web is added',
      '  Service app/web changes metadata.labels',
      '',
      'routine; 1 object added, 2 changed, 0 removed, 1 unchanged',
    ]);
  });

  test('a new finding is a risk, unless it is acknowledged', () => {
    const files = filesOf(web, withImage('example/web:latest'));
    expect(diff(...files).code).toBe(1);
    expect(diff(...files, '--acknowledge', 'mutable-image-tag=it is a preview').code).toBe(0);
  });

  test('JSON has the effects and every object that differs', () => {
    const [before, after] = filesOf(web, withImage('example/web:2.0.0'));
    const place = { object: { apiVersion: 'apps/v1', kind: 'Deployment', namespace: 'app', name: 'web' }, file: after, line: 7 };
    const message = 'Deployment app/web restarts its pods with example/web:2.0.0 in place of 1.4.2';
    expect(reviewOf(before, after)).toEqual({
      version: 1,
      risky: false,
      summary: { lost: 0, stuck: 0, opened: 0, broken: 0, routine: 1, added: 0, changed: 1, removed: 0, unchanged: 2 },
      effects: [{ group: 'routine', id: 'image-changed', ...place, message, details: [] }],
      objects: [{ action: 'changed', ...place, fields: ['spec.template.spec.containers[main].image'] }],
      unjudged: [],
      notes: [],
    });
  });

  test('--namespace holds for both versions', () => {
    const placed = { ...SERVICE, metadata: { name: 'web', namespace: 'shop' } };
    expect(diff(...filesOf([SERVICE], [placed]), '-n', 'shop').output).toMatch(/^no change/);
  });

  test('a changed overlay is not called routine, and a changed list of files is a note', () => {
    const folder = (kustomization: string) => folderOf({ 'web.yaml': streamOf(web), 'kustomization.yaml': kustomization });
    const overlay = (tag: string) => folder(`resources: [web.yaml]\nimages: [{name: example/web, newTag: ${tag}}]`);
    expect(reviewOf(overlay('a'), overlay('b'))).toMatchObject({ risky: true, unjudged: ['kustomization.yaml'] });
    expect(diff(overlay('a'), overlay('a')).code).toBe(0);
    const notes = ['these files differ too, but hold no manifests: kustomization.yaml'];
    expect(reviewOf(folder('resources: [web.yaml]'), folder('resources: []'))).toMatchObject({ risky: false, notes });
  });

  test('an empty folder is an empty platform', () => {
    expect(reviewOf(scratch(), fileOf(streamOf(web))).summary).toMatchObject({ added: 3 });
    expect(reviewOf(fileOf(streamOf(web)), scratch()).summary).toMatchObject({ removed: 3 });
  });

  const file = fileOf(streamOf(web));
  const chart = () => folderOf({ 'Chart.yaml': 'name: a', 'templates/a.yaml': '{{ .Values.a }}' });
  test.each<[() => string[], RegExp]>([
    [() => [file], /needs two versions/],
    [() => ['-', '-'], /standard input can be only one/],
    [() => [file, 'main'], /main does not exist; NEW is a file or a folder/],
    [() => [file, file, '--format=sarif'], /use one of text, markdown, json/],
    [() => [file, file, '--acknowledge=nothing=x'], /no check has the id/],
    [() => [file, file, '--acknowledge=object-deleted=x'], /not what a change does/],
    [() => [scratch(), scratch()], /found no Kubernetes object/],
    [() => [file, chart()], /must be rendered first/],
    [() => [folderOf({ 'cdk.out': '{}' }), file], /use `cdk diff`/],
    [() => [fileOf('apiVersion: v1\nkind: [\n'), file], /in\.yaml:\d/],
    [() => ['https://me:hunter2@git.example.com/a', file], /^"https:\/\/\*\*\*@git.example.com\/a" is a URL/],
  ])('bad usage %#', (args, message) => expect(errorOf(() => diff(...args()))).toMatch(message));
});

describe('a Git ref', () => {
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' };
  const git = (cwd: string, ...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.com', ...args], { cwd, env, stdio: 'pipe' });

  function commit(top: string) {
    git(top, 'init', '--initial-branch=main');
    git(top, 'add', '--all');
    git(top, 'commit', '--message=a');
    return top;
  }
  const repository = (files: Record<string, string> = {}) => commit(folderOf({ 'a [b]/wéb.yaml': streamOf(web), ...files }));

  test('is read without a change to the work tree, the index or anything else, and leaves no copy', () => {
    const top = repository({ '.gitattributes': '*.yaml export-ignore eol=crlf' });
    const folder = path.join(top, 'a [b]');
    fs.writeFileSync(path.join(folder, 'wéb.yaml'), streamOf(withImage('example/web:2.0.0').slice(1)));
    git(top, 'add', '--all');
    fs.writeFileSync(path.join(top, '.git/hooks/post-index-change'), '#!/bin/sh\ntouch ran', { mode: 0o755 });
    const untouched = readTree(top);

    const { objects } = reviewOf('main', folder);
    expect(objects).toMatchObject([{ action: 'changed' }, { action: 'removed', file: 'main:a [b]/wéb.yaml', line: 1 }]);
    expect(reviewOf('main', path.join(folder, 'wéb.yaml')).objects).toEqual(
      objects.map((one: any) => ({ ...one, file: expect.any(String) })),
    );
    expect(reviewOf('HEAD', top).summary).toMatchObject({ changed: 1, removed: 1 });
    expect(readTree(top)).toEqual(untouched);
  });

  test('a folder that it lacks is an empty platform', () => {
    const top = repository();
    fs.cpSync(path.join(top, 'a [b]'), path.join(top, 'new'), { recursive: true });
    expect(reviewOf('main', path.join(top, 'new'))).toMatchObject({
      summary: { added: 3 },
      notes: ['main has no new, so every object is new'],
    });
  });

  test('links are followed, and stages are known also for a part of an output', () => {
    const top = folderOf({ 'shared/web.yaml': streamOf(web), 'own/service.yaml': streamOf([SERVICE]) });
    fs.symlinkSync('../shared', path.join(top, 'own/shared'));
    const { app, chart } = testApp({ outdir: path.join(top, 'out') });
    addObject(chart, 'v1', 'ConfigMap', 'a');
    synth(app);
    commit(top);
    for (const part of ['own', 'out', 'out/base']) expect(diff('main', path.join(top, part)).output).toMatch(/^no change/m);
  });

  test('an unreadable file is named with the ref', () => {
    const top = repository({ 'bad/a.yaml': 'apiVersion: v1\nkind: [\n' });
    expect(errorOf(() => diff('main', path.join(top, 'bad')))).toMatch(/^main:bad\/a\.yaml:\d/);
  });

  test('a bad ref, a shallow clone and a folder outside Git each get their remedy', () => {
    const top = repository();
    expect(errorOf(() => diff('mian', top))).toMatch(/"mian" is neither a path nor a commit .* check the spelling/);
    expect(errorOf(() => diff('--', '--all', top))).toMatch(/neither a path nor a commit/);
    git(top, 'commit', '--allow-empty', '--message=b');
    const clone = scratch();
    git(clone, 'clone', '--depth=1', `file://${top}`, '.');
    expect(errorOf(() => diff('HEAD~1', clone))).toMatch(/shallow clone.*git fetch --unshallow/);
    expect(errorOf(() => diff('main', fileOf(streamOf(web))))).toMatch(/no Git ref either, because Git cannot read a repository/);
  });

  test('a name that is both must be spelt as one of them, and without Git it is a path', () => {
    const top = repository({ 'main/service.yaml': streamOf([SERVICE]) });
    const start = process.cwd();
    process.chdir(top);
    try {
      expect(errorOf(() => diff('main', 'a [b]'))).toContain('write ./main for the path, or main~0 for the ref');
      expect(reviewOf('./main', 'a [b]').summary).toMatchObject({ added: 3, removed: 1 });
      expect(diff('main~0', 'a [b]').output).toMatch(/^no change/);

      const withoutGit = jest.replaceProperty(process, 'env', { PATH: scratch() });
      expect(reviewOf('main', 'a [b]').summary).toMatchObject({ added: 3 });
      expect(errorOf(() => diff('HEAD', 'a [b]'))).toContain('git is not installed');
      withoutGit.restore();
    } finally {
      process.chdir(start);
    }
  });
});

describe('markdown', () => {
  function nodesOf(markdown: string) {
    const nodes: { type: string; literal: string }[] = [];
    const walker = new Parser().parse(markdown).walker();
    for (let step = walker.next(); step; step = walker.next()) if (step.entering) nodes.push(step.node);
    return nodes;
  }

  const PIECES = [
    '@team',
    '#12',
    'GH-12',
    'deadbeef',
    'https://a.test',
    'www.a.test',
    'a@b.test',
    '[a](b)',
    '![a](b)',
    '<img src=x>',
    '</details>',
  ];
  const MARKS = [
    '<!--',
    '**',
    '_',
    '~~',
    '`',
    '```',
    '\\',
    '|',
    '$',
    ':tada:',
    '&#64;',
    '\n',
    '\n\n# ',
    '\r',
    ' ',
    '(',
    ')',
    ':',
    '\u202e',
    '\u2028',
    'a',
  ];
  const hostile = fc.array(fc.constantFrom(...PIECES, ...MARKS), { minLength: 1, maxLength: 8 }).map((pieces) => pieces.join(''));

  test("users' text makes no markup, link or mention", () => {
    const [before] = filesOf(web);
    fc.assert(
      fc.property(hostile, (text) => {
        const after = fileOf(
          JSON.stringify([...withImage(text), object('v1', 'ConfigMap', text, 'app', {}), object('a.test/v1', text, 'a', 'app', {})]),
        );
        const nodes = nodesOf(diff(before, after, '--format=markdown').output);
        const literals = (...types: string[]) => nodes.filter(({ type }) => types.includes(type)).map(({ literal }) => literal);

        const types = ['document', 'heading', 'paragraph', 'strong', 'list', 'item', 'text', 'code', 'html_block'];
        expect(nodes.map(({ type }) => type).filter((type) => !types.includes(type))).toEqual([]);
        expect(nodes.filter(({ type }) => type === 'heading')).toHaveLength(1);
        for (const html of literals('html_block')) expect(html).toMatch(/^ *(<details><summary>[\w: ]+<\/summary>|<\/details>)$/);
        // GitHub looks for links, mentions, references and emoji in what is left as text.
        expect(literals('text').join(' ')).not.toMatch(/[^a-z\d ,;:()'.]|\.\S|:\w|deadbeef/i);
      }),
      { seed: 17, numRuns: 100 },
    );
  });

  test('a command and a line of a program can be pasted from it', () => {
    const remedy = "write web.allowTo(k8s.Peer.service('shop', 'orders')), or run `kubectl rollout restart` (once)";
    const [before] = filesOf(web);
    const review = wholeReview(readVersions(before, before, {})[0], new Map());
    const effect = { group: 'broken', id: 'a', resource: snapshotOf(web).resources[0], outcome: 'fails', remedy } as const;
    expect(reviewsMarkdown([{ ...review, effects: [effect] }])).toContain(
      "Fix: write `web.allowTo(k8s.Peer.service('shop', 'orders'))`, or run `kubectl rollout restart` (once)",
    );
  });

  test('a comment fits however large the change, and counts what it leaves out', () => {
    const name = (index: number) => `${'界@ '.repeat(200)}${index}`;
    const many = (more: object) =>
      Array.from({ length: 300 }, (_, index) => object('v1', 'Service', name(index), 'app', { spec: { ports: [{ port: 80 }], ...more } }));
    const removed = Array.from({ length: 300 }, (_, index) => object('v1', 'ConfigMap', name(index), 'app', {}));
    const added = Array.from({ length: 300 }, (_, index) => object('a.test/v1', 'Thing', name(index), 'app', {}));
    const files = [
      [...many({}), ...removed],
      [...many({ type: 'LoadBalancer' }), ...added],
    ].map((objects) => fileOf(JSON.stringify(objects)));
    const { output } = diff(...files, '--format=markdown');
    expect(Buffer.byteLength(output)).toBeLessThan(65_000);
    expect(output).toMatch(/^### keelson diff: risky: .*300 opened/);
    expect(output).toMatch(/^- and \d+ more, which `--format json` lists$/m);
    expect(output.split('<details>').length).toBe(output.split('</details>').length);
  });
});

describe('secrets', () => {
  const RELEASE = 'helm.toolkit.fluxcd.io/v2';
  const container = (fields: object) => edited(web, (m) => Object.assign(m.container('web'), fields));
  const release = (values: object) => [
    object(RELEASE, 'HelmRelease', 'db', 'app', { spec: { interval: '1m', chart: { spec: { chart: 'db' } }, values } }),
  ];
  const secret = (fields: object) => [
    ...container({ envFrom: [{ secretRef: { name: 'keys' } }] }),
    object('v1', 'Secret', 'keys', 'app', fields),
  ];
  const application = (source: object) => [
    object('argoproj.io/v1alpha1', 'Application', 'db', 'argocd', { spec: { source: { chart: 'db', ...source } } }),
  ];
  const url = (password: string, scheme = 'postgres') => `${scheme}://me:${password}@db.app.svc.cluster.local/a`;

  /** Each puts a secret somewhere. */
  const PLACES: ((value: string) => object[])[] = [
    (value) => secret({ stringData: { KEY: value } }),
    (value) => secret({ data: { KEY: Buffer.from(value).toString('base64') } }),
    (value) => secret({ data: { KEY: value } }),
    (value) => secret({ stringData: { KEY: [value] } }),
    (value) => secret({ stringData: value }),
    (value) => secret({ stringData: { [`KEY:${value}`]: null } }),
    (value) => secret({ stringData: { '.dockerconfigjson': value }, type: 'kubernetes.io/dockerconfigjson' }),
    (value) => secret({ stringData: { KEY: value }, immutable: true }),
    (value) => release({ auth: { password: value } }),
    (value) => release({ anything: [value], url: url(value) }),
    (value) => release({ env: [{ name: 'API_TOKEN', value }] }),
    (value) =>
      application({ repoURL: url(value, 'https'), helm: { values: `password: ${value}`, parameters: [{ name: 'password', value }] } }),
    (value) => [object('source.toolkit.fluxcd.io/v1', 'HelmRepository', 'db', 'app', { spec: { url: url(value, 'oci') } })],
    (value) => container({ env: [{ name: 'DB_PASSWORD', value }] }),
    (value) => container({ env: [{ name: 'DB_PASSWORD', value, valueFrom: { secretKeyRef: { name: 'a', key: 'b' } } }] }),
    (value) => container({ env: [{ name: 'DB_PASSWORD', value: `${value}[object Object]\${Token[TOKEN.12]}` }] }),
    (value) => container({ env: [{ name: 'DATABASE_URL', value: url(value) }] }),
    (value) => container({ args: ['--password', value, `--token=${value}`] }),
    (value) => container({ image: `me:${value}@registry.example.com/web` }),
    (value) => [
      ...container({ envFrom: [{ configMapRef: { name: 'a' } }] }),
      object('v1', 'ConfigMap', 'a', 'app', { data: { URL: url(value) } }),
    ],
  ];
  const SURROUNDINGS = [
    object('v1', 'Namespace', 'app', undefined, {}),
    object('networking.k8s.io/v1', 'NetworkPolicy', 'deny', 'app', { spec: { podSelector: {}, policyTypes: ['Egress'] } }),
  ];

  const core = fc.stringMatching(/^zq[a-zA-Z\d]{10}$/);
  const tail = fc.constantFrom('', '', '!', '/x', '@x', '"', '\\', '#', ',a', '==', '$', 'x'.repeat(300));

  function printed(...args: string[]) {
    try {
      return diff(...args).output;
    } catch (error) {
      return (error as Error).message;
    }
  }

  test.each(PLACES.map((place, index) => [index, place] as const))('none is printed, in any format or error (%i)', (seed, place) => {
    fc.assert(
      fc.property(core, core, tail, (one, other, end) => {
        const [first, second] = [place(one + end), [...place(other + end), ...SURROUNDINGS]];
        const [before, after, unrelated] = filesOf(first, second, [SERVICE]);
        const broken = fileOf(streamOf(second).replace(other, `*${other}: [`));
        const pairs = [
          [before, after],
          [unrelated, after],
          [before, unrelated],
          [before, broken],
        ];
        const output = pairs
          .flatMap((pair) => FORMATS.map((format) => printed(...pair, `--format=${format}`)))
          .join('\n')
          .toLowerCase();
        for (const value of [one, other]) {
          expect(output).not.toContain(value.toLowerCase());
          expect(output).not.toContain(btoa(value).toLowerCase());
        }
      }),
      { seed, numRuns: 4, endOnFailure: true },
    );
  });
});

describe('the layout of the files', () => {
  // These have findings that cite other objects, and a conflict in which either object could be blamed.
  const flawed = edited(linkedPlatform(40), (m) => {
    m.get('Service', 'app-0').spec.ports[0].port = 81;
    m.get('Ingress', 'app-1').spec.rules[0].host = 'app-2.example.com';
    m.alb('app-1', 'scheme', 'internet-facing');
  });
  const changed = edited(flawed, (m) => {
    m.remove('AuthorizationPolicy', 'app-2');
    m.get('Service', 'app-3').spec.selector = { app: 'none' };
    m.container('app-1').image = 'example/app-1:2.0.0';
  });

  const layoutOf = (objects: object[]) =>
    fc
      .tuple(fc.shuffledSubarray(objects, { minLength: objects.length }), fc.integer({ min: 1, max: 7 }), fc.boolean())
      .map(([shuffled, count, asJson]) => {
        const parts = Array.from({ length: count }, (_, index) => shuffled.filter((__, place) => place % count === index));
        const textOf = (items: object[]) => (asJson ? JSON.stringify({ apiVersion: 'v1', kind: 'List', items }) : streamOf(items));
        return Object.fromEntries(parts.map((part, index) => [`${count}/[${index}].yaml`, textOf(part)]));
      });
  const withoutPlaces = (output: string) => output.replace(/ \[\/\S+:\d+\]/g, '');

  test('makes no change by itself', () => {
    const property = fc.property(layoutOf(flawed), layoutOf(flawed), (one, other) => {
      expect(diff(folderOf(one), folderOf(other))).toEqual({ code: 0, output: expect.stringMatching(/^no change; /) });
    });
    fc.assert(property, { seed: 17, numRuns: 10 });
  });

  test('has no bearing on what a change does', () => {
    const expected = withoutPlaces(diff(...filesOf(flawed, changed)).output);
    expect(expected).toMatch(/new-callers[^]*route-broken[^]*image-changed/);
    const property = fc.property(layoutOf(flawed), layoutOf(changed), (one, other) => {
      expect(withoutPlaces(diff(folderOf(one), folderOf(other)).output)).toBe(expected);
    });
    fc.assert(property, { seed: 17, numRuns: 10 });
  });
});

const APPS = process.env.KEELSON_APPS;
if (!APPS) process.stderr.write('SKIPPED the diff of Online Boutique and the retail store\n  KEELSON_APPS does not name their folder\n');

(APPS ? describe : describe.skip).each([
  ['online-boutique.yaml', 'cartservice', 'redis-cart'],
  ['retail-store.yaml', 'ui', 'catalog'],
])('%s', (name, caller, callee) => {
  function after(edit: Edit) {
    const file = path.join(APPS!, name);
    const objects = yaml.loadAll(fs.readFileSync(file, 'utf8')).filter(Boolean) as object[];
    return reviewOf(file, fileOf(streamOf(edited(objects, edit).reverse())));
  }

  test('is the same in another order', () => expect(after(() => {})).toMatchObject({ risky: false, effects: [], objects: [] }));

  test('an image bump and a new service are routine', () => {
    const review = after((m) => {
      m.container(caller).image += '1';
      m.all.push(...workload('extra', 'default', { app: 'extra' }, 'main', 8080));
    });
    expect([review.risky, idsIn(review)]).toEqual([false, ['image-changed']]);
  });

  test('a Service on another port breaks its callers, in one line', () => {
    const { effects } = after((m) => (m.get('Service', callee).spec.ports[0].port = 1234));
    expect(effects).toMatchObject([{ id: 'call-broken', object: { kind: 'Service', name: callee } }]);
    expect(effects[0].message).toContain(`Deployment default/${caller}`);
  });

  test('a default deny breaks every call, in one line', () => {
    const deny = object('networking.k8s.io/v1', 'NetworkPolicy', 'deny', 'default', { spec: { podSelector: {} } });
    expect(after((m) => m.all.push(deny)).effects).toMatchObject([{ id: 'call-broken', object: { name: 'deny' } }]);
  });
});

test('the manual shows what a change to the shop prints', () => {
  const shop = shopExample();
  const after = edited(shop, (m) => {
    // One member's redirect covers its whole load balancer, so both must lose it.
    m.alb('shop.storefront-entry', 'ssl-redirect', undefined);
    m.alb('tracking', 'ssl-redirect', undefined);
    m.get('AuthorizationPolicy', 'shop.checkout.to.orders').spec.rules[0].to[0].operation.methods.push('DELETE');
    m.get('ServiceEntry', 'checkout.tls-443').spec.hosts.pop();
    m.get('ConfigMap', 'storefront').data.THEME = 'dark';
    m.container('checkout').image = m.container('checkout').image.replace(/:.*/, ':2.0.0');
    m.get('Deployment', 'sessions').metadata.labels = { team: 'web' };
  });
  const start = process.cwd();
  process.chdir(folderOf({ 'old.yaml': streamOf(shop), 'new.yaml': streamOf(after) }));
  try {
    const shown = samplesIn('docs/reference/diff.md').find(({ language }) => language === 'text');
    expect(shown?.code.replace(/\n {8}/g, ' ').trim()).toBe(diff('old.yaml', 'new.yaml').output);
  } finally {
    process.chdir(start);
  }
});
