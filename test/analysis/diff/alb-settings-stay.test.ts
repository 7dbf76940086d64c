import { albSettingsStay } from '../../../src/analysis/diff/alb-settings-stay';
import { Change } from '../../../src/analysis/diff/change';
import { ingressesOf, Member, surroundingsIn } from '../../recordings/alb';
import { snapshotOf } from '../../snapshot';

const WAF = 'arn:aws:wafv2:eu-west-1:111122223333:regional/webacl/main/a1b2';
const LOGS = 'access_logs.s3.enabled=true,access_logs.s3.bucket=logs,access_logs.s3.prefix=a';
const attributes = (list: string): Member => ({ 'load-balancer-attributes': list });

function effectsOf(before: Member[], after: Member[]) {
  const [earlier, later] = [before, after].map((members) =>
    snapshotOf([...surroundingsIn('shop'), ...ingressesOf({ name: 'edge', members }, 'shop')]),
  );
  return albSettingsStay(new Change(earlier, later));
}

test.each<[Member, Member, string]>([
  [{ 'wafv2-acl-arn': WAF }, { 'wafv2-acl-arn': 'none' }, "alb.wafAclArn to 'none', or"],
  [{ 'wafv2-acl-name': 'main' }, { 'wafv2-acl-name': 'none' }, 'wafv2-acl-name: none'],
  [{ 'web-acl-id': 'a1b2' }, { 'waf-acl-id': 'none' }, 'web-acl-id: none'],
  [{ 'shield-advanced-protection': 'True' }, { 'shield-advanced-protection': 'false' }, 'shield-advanced-protection: false'],
  [{ 'minimum-load-balancer-capacity': 'CapacityUnits=200' }, { 'minimum-load-balancer-capacity': 'CapacityUnits=0' }, 'CapacityUnits=0'],
  [attributes(LOGS), attributes('access_logs.s3.enabled=false'), 'alb.accessLogs.enabled to false'],
  [attributes('idle_timeout.timeout_seconds=600'), attributes('idle_timeout.timeout_seconds=60'), 'alb.idleTimeout to 60 seconds'],
  [attributes('routing.http2.enabled=false'), attributes('routing.http2.enabled=true'), 'routing.http2.enabled=true'],
  [
    { 'target-group-attributes': 'stickiness.enabled=true,stickiness.type=app_cookie' },
    { 'target-group-attributes': 'stickiness.enabled=false' },
    'stickiness.enabled=false',
  ],
  [
    { 'listener-attributes.HTTP-80': 'routing.http.response.x_frame_options.header_value=DENY' },
    { 'listener-attributes.HTTP-80': 'routing.http.response.x_frame_options.header_value=' },
    'x_frame_options.header_value=',
  ],
])('%j stays when it is removed, and not once it is %j', (on, off, remedy) => {
  expect(effectsOf([on], [{}])).toEqual([expect.objectContaining({ id: 'alb-setting-stays', remedy: expect.stringContaining(remedy) })]);
  expect(effectsOf([on], [off])).toEqual([]);
  expect(effectsOf([off], [{}])).toEqual([]);
});

test('an attribute whose default is not known is reported all the same', () => {
  expect(effectsOf([attributes('new.mode=strict')], [{}])[0].remedy).toContain('set new.mode to its default');
});

test('a prefix stays while the logs are on', () => {
  const [effect, ...others] = effectsOf([attributes(LOGS)], [attributes('access_logs.s3.enabled=true,access_logs.s3.bucket=logs')]);
  expect([effect.outcome, others]).toEqual([expect.stringContaining('keeps access_logs.s3.prefix "a" on the load balancer'), []]);
});

test('a setting whose member leaves the group stays, and is reported on a member that remains', () => {
  const effects = effectsOf([{}, { 'wafv2-acl-arn': WAF }], [{}]);
  expect(effects.map(({ resource }) => resource.name)).toEqual(['edge-0']);
});

test.each<[string, Member[], Member[]]>([
  ['another member still sets it', [{ 'wafv2-acl-arn': WAF }, { 'wafv2-acl-arn': WAF }], [{}, { 'wafv2-acl-arn': WAF }]],
  ['a name takes the place of the ARN', [{ 'wafv2-acl-arn': WAF }], [{ 'wafv2-acl-name': 'main' }]],
  ['the ARN is empty, which detaches it', [{ 'wafv2-acl-arn': WAF }], [{ 'wafv2-acl-arn': '' }]],
  ['the load balancer is deleted', [{ 'wafv2-acl-arn': WAF }], []],
  ['a new scheme replaces the load balancer', [{ 'wafv2-acl-arn': WAF }], [{ scheme: 'internet-facing' }]],
  ['a new group replaces it', [{ 'wafv2-acl-arn': WAF }], [{ 'group.name': 'other' }]],
  ['the target group is replaced', [{ 'target-group-attributes': 'stickiness.enabled=true' }], [{ $backend: 'nodes:80' }]],
  ['the controller undoes it', [{ 'inbound-cidrs': '10.0.0.0/8', tags: 'a=1' }], [{}]],
])('nothing stays when %s', (_, before, after) => expect(effectsOf(before, after)).toEqual([]));
