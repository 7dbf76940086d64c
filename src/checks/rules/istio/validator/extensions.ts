// Of an EnvoyFilter only the frame is checked. The values of its patches have Envoy's types, which change with each release.
import { all, demand, each, eachValue, exclusive, Field, fields, forbids, format, Item, needs, when } from './constraint';
import { targets } from './security';
import * as is from './values';
import { regexProblem } from '../../../../common/re2';
import { ENVOY_FILTER, TELEMETRY } from '../../../../manifest/kinds';
import { SpecOf } from '../../../../manifest/types';

type EnvoyFilter = SpecOf<typeof ENVOY_FILTER>;
type Patch = Item<EnvoyFilter, 'configPatches'>;
type Match = Field<Patch, 'match'>;
type Telemetry = SpecOf<typeof TELEMETRY>;
type Override = Item<Item<Telemetry, 'metrics'>, 'overrides'>;

function matchedOnlyBy(own: keyof Match, ...objects: string[]) {
  const others = (['listener', 'routeConfiguration', 'cluster'] as const).filter((name) => name !== own);
  return when<Patch>(({ applyTo = '' }) => objects.includes(applyTo), fields({ match: forbids(`where applyTo needs ${own}`, ...others) }));
}

function matchesSubFilterOfHttp({ applyTo = '', match }: Patch): boolean {
  const filter = match?.listener?.filterChain?.filter;
  if (!filter?.subFilter || !['LISTENER', 'FILTER_CHAIN', 'NETWORK_FILTER', 'HTTP_FILTER'].includes(applyTo)) return true;
  return applyTo === 'HTTP_FILTER' && /^envoy\.(filters\.network\.)?http_connection_manager$/.test(filter.name ?? '');
}

const patch = fields<Patch>(
  {
    patch: all(
      needs('operation'),
      when(({ operation }) => operation !== 'REMOVE', needs('value')),
    ),
    match: fields({ proxy: fields({ proxyVersion: format((pattern) => !regexProblem(pattern), "a pattern in RE2's syntax") }) }),
  },
  needs('applyTo'),
  needs('patch'),
  matchedOnlyBy('listener', 'LISTENER', 'FILTER_CHAIN', 'NETWORK_FILTER', 'HTTP_FILTER'),
  matchedOnlyBy('routeConfiguration', 'ROUTE_CONFIGURATION', 'VIRTUAL_HOST', 'HTTP_ROUTE'),
  matchedOnlyBy('cluster', 'CLUSTER'),
  demand(matchesSubFilterOfHttp, 'a subFilter', 'apply it to HTTP_FILTER, in the filter envoy.filters.network.http_connection_manager'),
);

export const envoyFilter = fields<EnvoyFilter>(
  {
    workloadSelector: fields({ labels: is.selectorLabels }),
    configPatches: each(when(({ match }) => match?.context !== 'WAYPOINT', patch)),
  },
  exclusive('workloadSelector', 'targetRefs'),
);

const override = fields<Override>({
  tagOverrides: eachValue(
    all(
      when(({ operation }) => operation === 'REMOVE', forbids('with the operation REMOVE', 'value')),
      when(({ operation }) => operation !== 'REMOVE', needs('value')),
    ),
  ),
});

export const telemetry = fields<Telemetry>(
  { metrics: each(fields({ reportingInterval: is.duration, overrides: each(override) })) },
  targets,
);
