import * as fs from 'fs';
import * as path from 'path';
import { folderOf } from './run';
import { publishCommand } from '../../src/cli/publish';
import { argoCd, flux, output, rendered } from '../analysis/diff/lost-and-stuck';
import { errorOf, readTree } from '../helpers';

const FLAG = '--refuse-destructive';

let printed: string[];
let warned: string[];
beforeEach(() => {
  [printed, warned] = [[], []];
  jest.spyOn(console, 'log').mockImplementation((text) => printed.push(text));
  jest.spyOn(console, 'error').mockImplementation((text) => warned.push(text));
});
afterEach(() => jest.restoreAllMocks());

function checkoutOf(from: string) {
  const checkout = folderOf({ '.git/HEAD': '' });
  expect(publishCommand([from, checkout, FLAG])).toBe(0);
  printed.length = 0;
  return { checkout, target: path.join(checkout, 'clusters/test/platform') };
}

describe.each(Object.entries({ flux, argoCd, rendered }))('under %s', (_, delivery) => {
  const first = () => output(delivery(), (kit) => [kit.configMap('a'), kit.deployment()]);
  const destructive = () => output(delivery(), (kit) => kit.deployment({ app: 'site' }));

  test('publish says what is lost and stuck, and then writes', () => {
    const [{ checkout, target }, next] = [checkoutOf(first()), destructive()];
    expect(publishCommand([next, checkout])).toBe(0);
    expect(printed).toEqual([expect.stringContaining('1 removed')]);
    expect(warned).toEqual([
      expect.stringMatching(/^Lost\n {2}ConfigMap shop\/a is deleted.*\nRefused or stuck\n {2}Deployment shop\/web cannot be updated/s),
    ]);
    expect(readTree(target)).toEqual(readTree(next));
  });

  test('with the flag it writes nothing', () => {
    const { checkout } = checkoutOf(first());
    const before = readTree(checkout);
    expect(errorOf(() => publishCommand([destructive(), checkout, FLAG]))).toMatch(
      /^nothing was written, since the change has 2 destructive effects/,
    );
    expect([printed, warned]).toEqual([[], [expect.stringMatching(/^Lost/)]]);
    expect(readTree(checkout)).toEqual(before);
  });

  test('a routine change passes the flag, whatever other files lie in the folder', () => {
    const { checkout, target } = checkoutOf(first());
    fs.writeFileSync(path.join(target, 'own.yaml'), 'apiVersion: v1\nkind: ConfigMap\nmetadata: { name: own }\n');
    const next = output(delivery(), (kit) => [kit.configMap('a'), kit.deployment({ image: 'example/web:2.0.0' })]);
    expect(publishCommand([next, checkout, FLAG])).toBe(0);
    expect([printed, warned]).toEqual([[expect.stringContaining('1 written')], []]);
  });
});

test('an old folder that cannot be read stops only a publish with the flag', () => {
  const from = output(flux(), (kit) => kit.configMap('a'));
  const { checkout, target } = checkoutOf(from);
  fs.appendFileSync(path.join(target, 'base/shop/configmap_a.yaml'), '<<<<<<< HEAD\n  : [\n');

  expect(errorOf(() => publishCommand([from, checkout, FLAG]))).toMatch(/cannot be told \(.*configmap_a\.yaml.*nothing was written/);
  expect(publishCommand([from, checkout])).toBe(0);
  expect(warned).toEqual([expect.stringMatching(/^warning: what this change deletes cannot be told/)]);
  expect(readTree(target)).toEqual(readTree(from));
});
