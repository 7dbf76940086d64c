import { object, pods, routes, site, to } from './site';
import { graph } from '../../src/analysis/graph';
import { Snapshot } from '../../src/manifest/snapshot';

test('marks what is not declared, and what a Gateway ignores', () => {
  const text = graph(site(routes([{ route: to('gone') }], { gateways: ['edge/gw', 'lost'], exportTo: ['.'] })));
  expect(text).toContain('[["Gateway<br>app/lost<br>not declared"]]:::undeclared');
  expect(text).toContain('("Service<br>app/gone<br>not declared"):::undeclared');
  expect(text).toContain('gateway2 -->|"ignored: not exported"| route1');
});

test('does not depend on the order of the objects', () => {
  const snapshot = site(routes([{ route: to('gone') }], {}, 'app/more'));
  expect(graph(new Snapshot([...snapshot.resources].reverse()))).toBe(graph(snapshot));
});

test('keeps text as text', () => {
  expect(graph(site(routes([{ match: [{ uri: { exact: '"]|#;\nend<b>`%%' } }], route: to('web') }])))).toContain(
    'route1 -->|"#34;#93;#124;#35;#59; end#60;b#62;#96;#37;#37;"| service1',
  );
});

test('draws calls on request, and marks those that are blocked', () => {
  const caller = pods('app/report', { app: 'report' });
  caller.spec.template.spec.containers[0].env = [{ name: 'WEB_URL', value: 'http://web' }];
  const closed = object('NetworkPolicy', 'app/closed', { podSelector: { matchLabels: { app: 'report' } }, policyTypes: ['Egress'] });

  expect(graph(site(caller, closed))).toBe(graph(site()));
  expect(graph(site(caller), { calls: true })).toContain('workload1 -->|"calls port 80"| service1');
  const text = graph(site(caller, closed), { calls: true });
  expect(text).toContain('workload1[/"Deployment<br>app/report"/]');
  const arrows = text.split('\n').filter((line) => /-->|-\.-x/.test(line));
  const blocked = arrows.indexOf('  workload1 -.-x|"calls port 80: blocked"| service1');
  expect(text).toContain(`linkStyle ${blocked} stroke:red`);
});
