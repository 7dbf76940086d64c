import { Condition as C, Field, GuardrailProps } from '../../src/guardrails';

const MESSAGE = 'say "%s" + \\ {{x}} \'é\'';
const KINDS = [
  { apiGroup: 'example.com', kind: 'Widget' },
  { apiGroup: '', kind: 'Secret' },
];
const PASSWORD = 'hunter22';

const at = (path: string) => Field.path(`spec.${path}`);
const isA = (field: Field) => C.equalTo(field, 'a');
const widget = (spec: object, metadata = {}) => ({
  apiVersion: 'example.com/v1',
  kind: 'Widget',
  metadata: { name: 'w', ...metadata },
  spec,
});
const secret = (rest: object, metadata = {}) => ({ apiVersion: 'v1', kind: 'Secret', metadata: { name: 's', ...metadata }, ...rest });

function example(name: string, condition: C, object: any, atSynth: string, inCluster?: string, more: Partial<GuardrailProps> = {}) {
  return { name, props: { kinds: KINDS, condition, message: MESSAGE, ...more }, object, atSynth, inCluster };
}

const shown = (name: string, x: unknown, text: string, problem = 'is not allowed') =>
  example(name, isA(at('x')), widget({ x }), `spec.x ${text} ${problem}`, `spec.x ${text}`);

const hiddenText = (x: string) => example(`the text ${x}`, isA(at('x')), widget({ x }), 'spec.x is not allowed');

const hiddenField = (path: string) =>
  example(
    `the field ${path}`,
    isA(at(path)),
    widget(path.split('.').reduceRight<any>((inner, key) => ({ [key]: inner }), PASSWORD)),
    `spec.${path} is not allowed`,
  );

const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';

/** An object that breaks a rule, with the faults that synth gives and the values that the cluster adds to the message. */
export const QUOTING_CASES = [
  shown('a string', 'b', '"b"'),
  shown('an empty string', '', '""'),
  shown('quotes and backslashes', '") + ("\\ %s <é>', '"\\") + (\\"\\\\ %s <é>"'),
  shown('an image with a digest', 'nginx:1@sha256:0a', '"nginx:1@sha256:0a"'),
  shown('100 characters', '😀'.repeat(100), `"${'😀'.repeat(100)}"`),
  shown('a long string', 'b'.repeat(100_000), `"${'b'.repeat(100)}"...`),
  shown('several lines', 'one\ntwo', '"one"...'),
  shown('a terminal escape', '\u001b[2J', '""...'),
  shown('a number', 3, '3', 'is not a string'),
  shown('a fraction', -1.5, '-1.5', 'is not a string'),
  shown('a boolean', false, 'false', 'is not a string'),
  example('a missing field', isA(at('x')), widget({}), 'spec.x is missing'),
  example('a null', isA(at('x')), widget({ x: null }), 'spec.x is missing'),
  example('a list', isA(at('x')), widget({ x: [PASSWORD] }), 'spec.x is not a string'),
  example('a map', isA(at('x')), widget({ x: { password: PASSWORD } }), 'spec.x is not a string'),
  example('text in place of a list', C.every(at('x'), isA(Field.element())), widget({ x: PASSWORD }), 'spec.x is not a list'),
  example(
    'only the elements that offend',
    C.every(at('x'), isA(Field.element('image'))),
    widget({ x: [{ image: 'a' }, { image: 'b' }, {}, { image: 'c' }] }),
    'spec.x[1].image "b" is not allowed, spec.x[2].image is missing, spec.x[3].image "c" is not allowed',
    'spec.x[*].image "b", spec.x[*].image "c"',
  ),
  example(
    'more than four',
    C.every(at('x'), C.atMost(Field.element(), 0)),
    widget({ x: [1, 2, 3, 4, 5, 6] }),
    `${[1, 2, 3, 4].map((value) => `spec.x[${value - 1}] ${value} is not allowed`).join(', ')} and 2 more`,
    'spec.x[*] 1, spec.x[*] 2, spec.x[*] 3, spec.x[*] 4, ...',
  ),
  example(
    'a condition so long that its CEL is split',
    C.allOf(Array.from({ length: 30 }, (_, index) => C.ifPresent(at(`x${index}`), isA(at(`x${index}`))))),
    widget({ x0: 'b', x15: 'a', x29: 'c' }),
    'spec.x0 "b" is not allowed, spec.x29 "c" is not allowed',
    'spec.x0 "b", spec.x29 "c"',
  ),
  example(
    'a tag with the wrong value',
    C.some(at('tagSet'), C.allOf([C.equalTo(Field.element('key'), 'Tier'), isA(Field.element('value'))])),
    widget({ tagSet: [{ key: 'Tier', value: 'b' }] }),
    'nothing in spec.tagSet fits (found "b")',
    'spec.tagSet[*].value "b"',
  ),
  example(
    'one value, once',
    C.anyOf([isA(at('x')), C.endsWith(at('x'), 'c')]),
    widget({ x: 'b' }),
    'spec.x "b" is not allowed',
    'spec.x "b"',
  ),
  example(
    'nothing from a part that holds',
    C.allOf([C.anyOf([isA(at('x')), isA(at('y'))]), isA(at('z'))]),
    widget({ x: 'b', y: 'a', z: 'c' }),
    'spec.z "c" is not allowed',
    'spec.z "c"',
  ),
  example(
    'nothing from the alternative for another kind',
    C.anyOf([C.allOf([C.equalTo(Field.path('kind'), 'Gadget'), isA(at('x'))]), isA(at('y'))]),
    widget({ x: 'b', y: 'c' }),
    'spec.y "c" is not allowed',
    'spec.y "c"',
  ),
  example(
    'only the first present field',
    isA(Field.firstPresent([at('x'), at('y')])),
    widget({ x: 'b', y: 'c' }),
    'spec.x "b" is not allowed',
    'spec.x "b"',
  ),
  example(
    'a key',
    C.everyKey(at('x'), isA(Field.element())),
    widget({ x: { b: PASSWORD } }),
    'the key of spec.x.b is not allowed',
    'spec.x key "b"',
  ),
  example(
    'any label',
    C.everyValue(Field.path('metadata.labels'), isA(Field.element())),
    widget({}, { labels: { env: 'b' } }),
    'metadata.labels.env "b" is not allowed',
    'metadata.labels[*] "b"',
  ),
  example(
    'the name of a variable, but not its value',
    C.every(at('env'), C.allOf([isA(Field.element('name')), isA(Field.element('value'))])),
    widget({ env: [{ name: 'DB', value: PASSWORD }] }),
    'spec.env[0].name "DB" is not allowed, spec.env[0].value is not allowed',
    'spec.env[*].name "DB"',
  ),
  example(
    'a boolean, whatever its name',
    C.equalTo(at('mountToken'), false),
    widget({ mountToken: true }),
    'spec.mountToken true is not allowed',
    'spec.mountToken true',
  ),

  example("a Secret's data", isA(Field.path('data.x')), secret({ data: { x: PASSWORD } }), 'data.x is not allowed'),
  example("a Secret's label", isA(Field.label('x')), secret({}, { labels: { x: PASSWORD } }), 'metadata.labels.x is not allowed'),
  example('a rule for Secrets alone', isA(Field.path('data.x')), secret({ data: { x: PASSWORD } }), 'data.x is not allowed', undefined, {
    kinds: [KINDS[1]],
  }),
  example('any value of a map', C.everyValue(at('x'), isA(Field.element())), widget({ x: { y: PASSWORD } }), 'spec.x.y is not allowed'),
  example('any argument', C.some(at('args'), isA(Field.element())), widget({ args: [PASSWORD] }), 'nothing in spec.args fits'),
  example('a number that is a password', isA(at('pin')), widget({ pin: 1234 }), 'spec.pin is not a string'),
  example(
    'the last applied object',
    isA(Field.annotation(LAST_APPLIED)),
    widget({}, { annotations: { [LAST_APPLIED]: PASSWORD } }),
    `metadata.annotations["${LAST_APPLIED}"] is not allowed`,
  ),
  example('with quoteValues off', isA(at('x')), widget({ x: PASSWORD }), 'spec.x is not allowed', undefined, { quoteValues: false }),
  ...['password.value', 'rootPassword', 'env.DB', 'header.value', 'userData', 'sharedKey'].map(hiddenField),
  ...[
    `postgres://app:${PASSWORD}${'2'.repeat(200)}@db`,
    `app:${PASSWORD}@tcp(db)/shop`,
    `Server=db;Pwd=${PASSWORD}`,
    `{"a":"${PASSWORD}"}`,
    `password: ${PASSWORD}\nuser: app`,
    `Bearer ${PASSWORD}`,
  ].map(hiddenText),
];
