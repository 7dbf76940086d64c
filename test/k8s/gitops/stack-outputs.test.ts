import * as fs from 'fs';
import * as path from 'path';
import { StackOutputs } from '../../../src/k8s';
import { errorOf, scratch } from '../../helpers';

const OUTPUTS = { Name: 'café ☕', Port: '5432', Subnets: 'subnet-a, subnet-b', Empty: '' };
const TEXT = JSON.stringify({ Foundation: OUTPUTS, Bare: {} }, null, 2);

function fileWith(content: string | Buffer) {
  const file = path.join(scratch(), 'outputs.json');
  fs.writeFileSync(file, content);
  return file;
}

test('outputs are read as text, numbers and lists', () => {
  const outputs = StackOutputs.fromFile(fileWith(TEXT), 'Foundation');
  expect([outputs.stringValue('Port'), outputs.numberValue('Port'), outputs.listValue('Port')]).toEqual(['5432', 5432, ['5432']]);
  expect(outputs.listValue('Subnets')).toEqual(['subnet-a', 'subnet-b']);
  expect([outputs.stringValue('Empty'), outputs.listValue('Empty')]).toEqual(['', []]);
});

test.each([
  ['UTF-8 with a mark', Buffer.from(`\ufeff${TEXT}`)],
  ['Windows line ends', Buffer.from(TEXT.replaceAll('\n', '\r\n'))],
  ['UTF-16LE', Buffer.from(`\ufeff${TEXT}`, 'utf16le')],
  ['UTF-16BE', Buffer.from(`\ufeff${TEXT}`, 'utf16le').swap16()],
  ['UTF-16LE without a mark', Buffer.from(TEXT, 'utf16le')],
  ['UTF-16BE without a mark', Buffer.from(TEXT, 'utf16le').swap16()],
])('a file in %s gives the same value', (_, bytes) => {
  expect(StackOutputs.fromFile(fileWith(bytes), 'Foundation').stringValue('Name')).toBe('café ☕');
});

test.each([
  ['a missing file', () => path.join(scratch(), 'absent.json'), 'does not exist'],
  ['a folder', scratch, 'cannot be read (EISDIR'],
  ['an empty file', () => fileWith(''), 'is not JSON'],
  ['a merge conflict', () => fileWith(`<<<<<<< HEAD\n${TEXT}`), 'is not JSON'],
  ['null', () => fileWith('null'), 'is not of the form'],
  ['outputs without a stack', () => fileWith(JSON.stringify(OUTPUTS)), 'is not of the form'],
  ['the answer of describe-stacks', () => fileWith('{"Stacks": []}'), 'is not of the form'],
  ['what a failed deploy leaves', () => fileWith('{}'), 'has no stack "Foundation", nor any other'],
  ['other stacks', () => fileWith('{"Secrets": {}, "Dns": {}}'), 'has no stack "Foundation", only "Dns", "Secrets"'],
])('%s is refused with the file and the command that writes it', (_, makeFile, problem) => {
  const file = makeFile();
  const message = errorOf(() => StackOutputs.fromFile(file, 'Foundation'));
  expect(message).toContain(`${file} ${problem}`);
  expect(message).toContain(`cdk deploy Foundation --outputs-file ${file}`);
});

test('Latin-1 is refused with its line', () => {
  const file = fileWith(Buffer.from('{\n"Foundation": {"Name": "café"}}', 'latin1'));
  expect(() => StackOutputs.fromFile(file, 'Foundation')).toThrow(`${file}:2: is neither UTF-8 nor UTF-16; save it as UTF-8, or `);
});

test.each(['port', 'constructor'])('the missing output %s is refused with those that exist', (key) => {
  const file = fileWith(TEXT);
  expect(() => StackOutputs.fromFile(file, 'Foundation').stringValue(key)).toThrow(
    `${file} has no output "${key}" for stack "Foundation", only "Empty", "Name", "Port", "Subnets"`,
  );
});

test.each([[5432], [null], [['a']]])('the output %j, which is not text, is refused', (value) => {
  const outputs = StackOutputs.fromFile(fileWith(JSON.stringify({ Foundation: { Port: value } })), 'Foundation');
  expect(() => outputs.stringValue('Port')).toThrow(`output "Port" of stack "Foundation" as ${JSON.stringify(value)}, which is not text`);
});

test.each(['', ' ', '0x10', '1e3', '1,000', '9007199254740993'])('%j is not read as a number', (text) => {
  const outputs = StackOutputs.fromFile(fileWith(JSON.stringify({ Foundation: { Port: text } })), 'Foundation');
  expect(() => outputs.numberValue('Port')).toThrow('is not a decimal number');
});

test('both arguments are required', () => {
  expect(() => StackOutputs.fromFile(undefined as any, undefined as any)).toThrow(/file is required[^]*stackName is required/);
});

test('reading outputs does not load the AWS CDK', () => {
  jest.isolateModules(() => {
    jest.doMock('aws-cdk-lib', () => {
      throw new Error('aws-cdk-lib was loaded');
    });
    expect(jest.requireActual('../../../src/k8s').StackOutputs.fromFile(fileWith(TEXT), 'Foundation').numberValue('Port')).toBe(5432);
  });
});
