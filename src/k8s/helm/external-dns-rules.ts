// Where the hosts of an app's load balancers will resolve. Only ExternalDns knows the zones, so it adds these rules to its app.
import { DnsZone } from './external-dns-props';
import { INTERNET_FACING } from './external-dns-values';
import { CONSTRUCT_CHECKS } from '../../checks/construct-checks';
import { Rule, Violation } from '../../checks/rule';
import { nearMatch } from '../../common/near-match';
import { cite } from '../../manifest/resource';
import { derived } from '../../model/derived';
import { AlbIngress, albIngresses } from '../../model/fronts/alb-ingress';
import { loadBalancerOf } from '../../model/fronts/load-balancer';

export interface Zones {
  readonly public: readonly DnsZone[];
  readonly private: readonly DnsZone[];
  readonly publishInternalHosts: boolean;
}

interface Host {
  readonly name: string;
  readonly ingress: AlbIngress;
  readonly isInternal: boolean;
}

/** ExternalDNS 0.22 reads the second, and earlier versions the first. */
const ANNOTATION_PREFIXES = ['external-dns.alpha.kubernetes.io/', 'external-dns.kubernetes.io/'];

const hostsIn = derived((snapshot): readonly Host[] =>
  albIngresses(snapshot)
    .filter((ingress) => !optsOut(ingress))
    .flatMap((ingress) => {
      const isInternal = loadBalancerOf(snapshot, ingress).scheme !== 'internet-facing';
      const names = (ingress.resource.spec.rules ?? []).flatMap(({ host }) => host || []);
      return names.map((name) => ({ name, ingress, isInternal }));
    }),
);

function optsOut({ resource: { annotations } }: AlbIngress): boolean {
  return ANNOTATION_PREFIXES.some((prefix) => {
    const controller = annotations[`${prefix}controller`] ?? 'dns-controller';
    return controller !== 'dns-controller' || annotations[`${prefix}ingress-hostname-source`] === 'annotation-only';
  });
}

function zoneOf({ name: host }: Host, zones: readonly DnsZone[]): DnsZone | undefined {
  return zones.find(({ name }) => host === name || host.endsWith(`.${name}`));
}

/** ExternalDNS sees only the annotation, while the load balancer may get its scheme from its class or from another Ingress. */
function passesFilter({ ingress }: Host): boolean {
  return ingress.annotation('scheme') === 'internet-facing';
}

export function rulesFor(zones: Zones): Rule[] {
  return [unpublishedHost(zones), internalHostPublished(zones), hostWithBothSchemes(zones)];
}

function unpublishedHost(zones: Zones): Rule {
  return {
    id: 'dns-host-unpublished',
    ...CONSTRUCT_CHECKS['dns-host-unpublished'],
    consequence: 'ExternalDns writes no record that its clients can see',
    *check(snapshot) {
      const hosts = hostsIn(snapshot);
      const all = [...zones.public, ...zones.private];
      const areZonesInUse = hosts.some((host) => zoneOf(host, all));
      for (const host of hosts) {
        const violation = zoneOf(host, all) ? inWrongZone(host, zones) : inNoZone(host, all, areZonesInUse);
        if (violation) yield { resource: host.ingress.resource, ...violation };
      }
    },
  };
}

function inWrongZone(host: Host, zones: Zones): Omit<Violation, 'resource'> | undefined {
  const publicZone = zoneOf(host, zones.public);
  if (publicZone && (zones.publishInternalHosts || passesFilter(host))) return undefined;
  if (host.isInternal && zoneOf(host, zones.private)) return undefined;
  if (!publicZone) {
    return {
      problem: `has the internet-facing host ${host.name}, which only a private zone covers`,
      remedy: 'add its zone to publicZones, or make the load balancer internal',
    };
  }
  if (host.isInternal) {
    return {
      problem: `has the internal host ${host.name}, which only the public zone ${publicZone.name} covers`,
      remedy: 'add a zone for it to privateZones, or set publishInternalHosts',
    };
  }
  return { problem: `serves ${host.name} to the internet without saying so itself`, remedy: `annotate it with ${INTERNET_FACING}` };
}

/** The records of another domain may well be kept elsewhere, so only a likely typo counts, or zones that no host is in. */
function inNoZone(host: Host, zones: readonly DnsZone[], areZonesInUse: boolean): Omit<Violation, 'resource'> | undefined {
  const problem = `has the host ${host.name}, which no zone of ExternalDns covers`;
  const names = [...new Set(zones.map(({ name }) => name))];
  const domains = host.name.split('.').map((_, index, labels) => labels.slice(index).join('.'));
  const [meant] = domains.flatMap((domain) => nearMatch(domain, names) ?? []);
  if (meant) return { problem, remedy: `move it into ${meant}, or add its zone` };
  if (areZonesInUse) return undefined;
  return { problem, remedy: `add its zone, or move it into ${names.join(' or ')}` };
}

function internalHostPublished(zones: Zones): Rule {
  return {
    id: 'dns-internal-host-published',
    ...CONSTRUCT_CHECKS['dns-internal-host-published'],
    consequence: 'ExternalDns would write an internal host to a public zone',
    *check(snapshot) {
      if (zones.publishInternalHosts) return;
      for (const host of hostsIn(snapshot)) {
        if (!host.isInternal || !passesFilter(host) || !zoneOf(host, zones.public)) continue;
        yield {
          resource: host.ingress.resource,
          problem: `is annotated as internet-facing, but its class makes the load balancer of ${host.name} internal`,
          remedy: 'change the annotation to internal',
        };
      }
    },
  };
}

function hostWithBothSchemes(zones: Zones): Rule {
  const takingBoth = zones.publishInternalHosts ? [...zones.private, ...zones.public] : zones.private;
  return {
    id: 'dns-host-ambiguous',
    ...CONSTRUCT_CHECKS['dns-host-ambiguous'],
    consequence: 'its one record there leads to whichever load balancer ExternalDns saw first',
    *check(snapshot) {
      const hosts = hostsIn(snapshot);
      const internetFacing = new Map(hosts.filter(({ isInternal }) => !isInternal).map(({ name, ingress }) => [name, ingress]));
      for (const host of hosts.filter(({ isInternal }) => isInternal)) {
        const other = internetFacing.get(host.name);
        const zone = other && zoneOf(host, takingBoth);
        if (!zone) continue;
        yield {
          resource: host.ingress.resource,
          problem: `shares the host ${host.name}, in the zone ${zone.name}, with the internet-facing ${cite(other.resource)}`,
          remedy: 'give the internal one a host of its own',
        };
      }
    },
  };
}
