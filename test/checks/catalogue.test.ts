import { CATALOGUE, suggestionFor } from '../../src/checks/catalogue';
import { policyOf } from '../../src/cli/report';

test('no two checks share an id', () => {
  const ids = CATALOGUE.map(({ id }) => id);
  expect(ids.filter((id, index) => ids.indexOf(id) !== index)).toEqual([]);
});

test('the catalogue has the checks of every source, with their severity', () => {
  const entry = (id: string) => CATALOGUE.find((candidate) => candidate.id === id);
  expect(entry('staged-too-early')).toMatchObject({ source: 'rule', summary: expect.stringContaining('rendered chart') });
  expect(entry('invalid-construct')).toMatchObject({ source: 'cdk8s', severity: 'error', fatal: true });
  expect(entry('keelson:misspelt-prop')).toMatchObject({ source: 'aws', severity: 'error' });
});

test('a mistyped id is offered its near match, on the command line too', () => {
  expect(suggestionFor('nothing-like-it', CATALOGUE)).toBe('use the id at the end of a finding');
  expect(() => policyOf('error', [['ingress-prot', 'fine']])).toThrow('such as "ingress-port"');
});
