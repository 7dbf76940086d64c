// The attributes of an ALB and of its target groups, from the reference of Elastic Load Balancing's API.
import { accepting, between, oneOf, ValueFormat } from './formats';
import { nearMatch } from '../../../common/near-match';
import { hasPlaceholder } from '../../../manifest/placeholders';
import { mapOf } from '../../../model/fronts/alb-annotations';

const anyText = undefined;
const flag = accepting((value) => /^(true|false)$/i.test(value), 'write true or false');
const WEEK = 604800;

function attributes(formats: Record<string, ValueFormat | undefined>): ValueFormat {
  const known = new Map(Object.entries(formats));
  return (text) => {
    for (const [key, value] of mapOf(text) ?? []) {
      const flaw = hasPlaceholder(value) ? undefined : known.get(key)?.(value);
      if (flaw) return { problem: `with ${key} ${flaw.problem}`, remedy: flaw.remedy };

      const meant = known.has(key) ? undefined : nearMatch(key, known.keys());
      if (!meant) continue;
      return {
        problem: `with the key ${key}`,
        remedy: `did you mean ${meant}?`,
        doubt: { because: 'AWS may have added it', isSlight: true },
      };
    }
    return undefined;
  };
}

const logs = (kind: string) => ({ [`${kind}.s3.enabled`]: flag, [`${kind}.s3.bucket`]: anyText, [`${kind}.s3.prefix`]: anyText });

export const loadBalancerAttributes = attributes({
  'idle_timeout.timeout_seconds': between(1, 4000),
  'client_keep_alive.seconds': between(60, WEEK),
  'deletion_protection.enabled': flag,
  ...logs('access_logs'),
  ...logs('connection_logs'),
  ...logs('health_check_logs'),
  'ipv6.deny_all_igw_traffic': flag,
  'zonal_shift.config.enabled': flag,
  'waf.fail_open.enabled': flag,
  'routing.http2.enabled': flag,
  'routing.http.desync_mitigation_mode': oneOf('monitor', 'defensive', 'strictest'),
  'routing.http.drop_invalid_header_fields.enabled': flag,
  'routing.http.preserve_host_header.enabled': flag,
  'routing.http.x_amzn_tls_version_and_cipher_suite.enabled': flag,
  'routing.http.xff_client_port.enabled': flag,
  'routing.http.xff_header_processing.mode': oneOf('append', 'preserve', 'remove'),
});

const slowStart = between(30, 900);

export const targetGroupAttributes = attributes({
  'deregistration_delay.timeout_seconds': between(0, 3600),
  'slow_start.duration_seconds': (value) => (value === '0' ? undefined : slowStart(value)),
  'load_balancing.algorithm.type': oneOf('round_robin', 'least_outstanding_requests', 'weighted_random'),
  'load_balancing.algorithm.anomaly_mitigation': oneOf('on', 'off'),
  'load_balancing.cross_zone.enabled': anyText,
  'stickiness.enabled': flag,
  'stickiness.type': anyText,
  'stickiness.app_cookie.cookie_name': anyText,
  'stickiness.app_cookie.duration_seconds': between(1, WEEK),
  'stickiness.lb_cookie.duration_seconds': between(1, WEEK),
});
