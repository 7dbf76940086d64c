import { DnsZone, ExternalDnsProps } from './external-dns-props';
import { UserValues } from './user-values';
import { oneOf } from '../../common/formats';
import { Data } from '../../common/objects';
import { Format } from '../../common/problems';
import { ALB_PREFIX } from '../../model/fronts/alb-annotations';

/** The chart and the ServiceAccount. */
export const NAME = 'external-dns';

export type ZoneType = 'public' | 'private';

/** An Ingress that does not say is internal, so the filter names what is let in. Entrypoints say it under Auto Mode too. */
export const INTERNET_FACING = `${ALB_PREFIX}scheme=internet-facing`;

/** With the final dot, the owner's record of a zone's apex is inside the zone. Records are found by it, so it must never change. */
const TXT_PREFIX = '_owner-%{record_type}.';

const ZONES = 'set the props publicZones and privateZones instead';
const FILTER = 'it keeps internal hosts out of public zones, so use labelFilter or the prop publishInternalHosts';
const OWNER = 'set the prop ownerId instead';

/** The remedy for each value that the wiring owns. */
const OWNED_VALUES: Record<string, string> = {
  txtOwnerId: OWNER,
  'extraArgs.txt-owner-id': OWNER,
  domainFilters: ZONES,
  'extraArgs.domain-filter': ZONES,
  'extraArgs.regex-domain-filter': ZONES,
  'extraArgs.zone-id-filter': ZONES,
  'extraArgs.aws-zone-type': ZONES,
  annotationFilter: FILTER,
  'extraArgs.annotation-filter': FILTER,
  serviceAccount: 'both releases share one that Keelson writes; set the prop roleArn, or patch serviceAccount',
  fullnameOverride: 'the two releases would overwrite each other',
  namespaceOverride: 'the pods have to run beside their ServiceAccount',
};

export function guardWiring(user: UserValues): void {
  // An empty value is refused too, as it would erase a filter.
  for (const [path, remedy] of Object.entries(OWNED_VALUES)) user.read(path, () => `cannot be set; ${remedy}`);
  user.forbid('secretConfiguration.data', 'a secret would be committed to Git; set the prop roleArn, or use Pod Identity');
  user.pin('provider.name', 'aws', 'the zones are in Route 53, so use a HardenedHelmRelease for another provider');
  user.pin('registry', 'txt', "the owner's records keep it from deleting those of others, so leave it out");
  user.pin('namespaced', false, 'it has to see the namespace of every gateway, so leave it out');
  user.read('policy', oneOf(['sync', 'upsert-only', 'create-only']));
  user.read('sources', withIngress);

  const env = user.read('env');
  const secretAt = Array.isArray(env) ? env.findIndex((variable) => variable?.name === 'AWS_SECRET_ACCESS_KEY' && variable.value) : -1;
  if (secretAt >= 0) user.forbid('env', `entry ${secretAt} is a secret, which would be committed to Git; use valueFrom, or Pod Identity`);
}

const withIngress: Format = (sources) =>
  Array.isArray(sources) && sources.includes('ingress') ? undefined : "leaves out ingress, which has the entrypoints' hosts; add it";

export function valuesFor(type: ZoneType, zones: readonly DnsZone[], user: UserValues, props: ExternalDnsProps): Data {
  return user.over({
    provider: { name: 'aws' },
    // Istio's sources would publish the gateway's address, not the load balancer's.
    sources: ['ingress'],
    // Otherwise a host that becomes internal would stay in the public zone.
    policy: 'sync',
    txtOwnerId: props.ownerId,
    txtPrefix: user.read('txtSuffix') ? undefined : TXT_PREFIX,
    domainFilters: [...new Set(zones.map(({ name }) => name))],
    annotationFilter: type === 'public' && !props.publishInternalHosts ? INTERNET_FACING : undefined,
    extraArgs: {
      // The IAM policy lets it read only these zones, and it stops at one that it cannot read.
      'zone-id-filter': zones.map(({ id }) => id),
      // A public zone that is listed as private by mistake gets nothing.
      'aws-zone-type': type,
      'txt-wildcard-replacement': '_wildcard',
    },
    serviceAccount: { create: false, name: NAME },
    resources: { requests: { cpu: '10m', memory: '64Mi' } },
  });
}
