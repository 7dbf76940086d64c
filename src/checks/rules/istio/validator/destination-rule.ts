import {
  all,
  demand,
  each,
  exclusive,
  Field,
  fields,
  filled,
  forbids,
  format,
  Item,
  needs,
  notBlank,
  oneOf,
  unique,
  when,
} from './constraint';
import * as is from './values';
import { DESTINATION_RULE } from '../../../../manifest/kinds';
import { SpecOf } from '../../../../manifest/types';

type Spec = SpecOf<typeof DESTINATION_RULE>;
type Policy = Field<Spec, 'trafficPolicy'>;
type Balancer = Field<Policy, 'loadBalancer'>;
type Localities = Field<Balancer, 'localityLbSetting'>;

export const connectionPool = fields<Field<Policy, 'connectionPool'>>(
  {
    http: fields(
      {
        http1MaxPendingRequests: is.notNegative,
        http2MaxRequests: is.notNegative,
        maxRequestsPerConnection: is.notNegative,
        maxRetries: is.notNegative,
        maxConcurrentStreams: is.notNegative,
        idleTimeout: is.duration,
      },
      when(
        ({ useClientProtocol, h2UpgradePolicy }) => useClientProtocol && h2UpgradePolicy === 'UPGRADE',
        exclusive('useClientProtocol', 'h2UpgradePolicy'),
      ),
    ),
    tcp: fields({
      maxConnections: is.notNegative,
      connectTimeout: is.duration,
      maxConnectionDuration: is.duration,
      idleTimeout: when((text) => is.millisecondsOf(text) !== 0, is.duration),
      tcpKeepalive: fields({ time: is.duration, interval: is.duration }),
    }),
  },
  filled,
);

const outlierDetection = fields<Field<Policy, 'outlierDetection'>>(
  { baseEjectionTime: is.duration, interval: is.duration, maxEjectionPercent: is.percent, minHealthPercent: is.percent },
  demand(
    (detection) => !detection.consecutiveLocalOriginFailures || detection.splitExternalLocalOriginErrors === true,
    'consecutiveLocalOriginFailures alone',
    'set splitExternalLocalOriginErrors to true',
  ),
);

const MAX_MAGLEV_TABLE = 5_000_011;

function isTableSize(size: number): boolean {
  if (size < 1 || size >= MAX_MAGLEV_TABLE) return false;
  for (let factor = 2; factor * factor <= size; factor++) {
    if (size % factor === 0) return false;
  }
  return true;
}

function sharesAll({ to = {} }: Item<Localities, 'distribute'>): boolean {
  const weights = Object.values(to);
  return weights.every((weight) => weight > 0) && weights.reduce((sum, weight) => sum + weight, 0) === 100;
}

const region = format((name: string) => !/[/*]/.test(name), 'one region, with no zone');

const localities = fields<Localities>(
  {
    distribute: each(demand(sharesAll, 'weights that are not shares of 100', 'make each at least 1, and their sum 100')),
    failover: each(
      fields(
        { from: region, to: region },
        demand(({ from, to }) => from !== to, 'the same region twice', 'fail over to another'),
      ),
    ),
  },
  exclusive('distribute', 'failover'),
);

const loadBalancer = fields<Balancer>({
  consistentHash: fields({
    httpCookie: fields({ ttl: format((text) => is.millisecondsOf(text) !== undefined, 'a duration in s, m or h, such as 24h') }),
    maglev: fields({ tableSize: format(isTableSize, `a prime number below ${MAX_MAGLEV_TABLE}`) }, needs('tableSize')),
  }),
  localityLbSetting: localities,
  warmup: fields({ duration: is.duration }),
  warmupDurationSecs: format((text) => (is.millisecondsOf(text) ?? 0) >= 1, 'a duration such as 60s'),
});

const tls = all<Field<Policy, 'tls'>>(
  when(({ mode, credentialName }) => mode === 'MUTUAL' && !credentialName, needs('clientCertificate'), needs('privateKey')),
  when(
    ({ mode }) => mode === 'SIMPLE' || mode === 'MUTUAL',
    when(
      ({ credentialName }) => credentialName,
      forbids('beside credentialName', 'clientCertificate', 'privateKey', 'caCertificates', 'caCrl'),
    ),
    when(
      ({ insecureSkipVerify }) => insecureSkipVerify,
      forbids('beside insecureSkipVerify', 'caCertificates', 'subjectAltNames'),
      when(({ mode }) => mode === 'SIMPLE', forbids('beside insecureSkipVerify', 'credentialName')),
    ),
  ),
);

const settings = { connectionPool, outlierDetection, loadBalancer, tls };

const trafficPolicy = fields<Policy>(
  {
    ...settings,
    portLevelSettings: each(fields(settings, needs('port'), needs('connectionPool', 'outlierDetection', 'loadBalancer', 'tls'))),
    tunnel: fields({
      protocol: oneOf(['CONNECT', 'POST']),
      targetHost: format((host) => is.isDomain(host) || is.isAddress(host), 'a DNS name or an IP address'),
      targetPort: is.port,
    }),
  },
  filled,
  exclusive('tunnel', 'proxyProtocol'),
);

export const destinationRule = fields<Spec>(
  {
    host: is.host,
    exportTo: is.exportTo('*'),
    workloadSelector: fields({ matchLabels: is.selectorLabels }),
    trafficPolicy,
    subsets: all(
      each(fields({ name: is.label, labels: is.labels, trafficPolicy }, notBlank('name'))),
      unique('name', ({ name }) => name),
    ),
  },
  notBlank('host'),
);
