// From whatever reads a Secret to what makes it, and from there to its source.
import { missing, missingAmong, nameOf, Use } from './missing';
import { podUses } from './pods';
import { GATEWAY, INGRESS, KUBE_GATEWAY } from '../../../manifest/kinds';
import { cite, Reference, Resource, ResourceOf } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { albIngresses } from '../../../model/fronts/alb-ingress';
import { isUndeclared, keysOf, providerOf } from '../../../model/references';
import { gatewayWorkloads, istioGateways } from '../../../model/routing/gateways';
import { certificatesOf } from '../../../model/routing/grants';
import { blindSpot, mayBePatched } from '../../../model/sight';
import { awaitsMount, CERTIFICATE, EXTERNAL_SECRET, readsSyncedSecrets, suppliesOf } from '../../../model/supplies';
import { Rule, Violation } from '../../rule';
import { unsyncedSecret } from '../cloud/unsynced';
import { authoredWorkloads } from '../workloads/authored';

function useOfSecret(resource: Resource, verb: string, name = ''): Use {
  return { resource, verb, reference: { kind: 'Secret', namespace: resource.namespace, name } };
}

function* secretUses(snapshot: Snapshot): Iterable<Use> {
  yield* podUses(snapshot).filter(({ workload, reference }) => reference.kind === 'Secret' && !readsSyncedSecrets(snapshot, workload));

  const pulls = 'pulls images with';
  for (const { resource, pod } of authoredWorkloads(snapshot)) {
    for (const { name } of pod.imagePullSecrets ?? []) yield useOfSecret(resource, pulls, name);
  }
  for (const account of snapshot.ofKind('ServiceAccount')) {
    for (const { name } of account.spec.imagePullSecrets ?? []) yield useOfSecret(account, pulls, name);
  }

  // An ALB takes its certificates from ACM, and ignores the Secret.
  const onAlb = new Set(albIngresses(snapshot).map(({ resource }) => resource));
  for (const ingress of snapshot.ofKind(INGRESS).filter((one) => !onAlb.has(one))) {
    for (const { secretName } of ingress.spec.tls ?? []) yield useOfSecret(ingress, 'takes its certificate from', secretName);
  }
}

export const secretMissing: Rule = {
  id: 'secret-missing',
  severity: 'warning',
  summary:
    'Each Secret that a pod, ServiceAccount or Ingress names is made by the manifests or the stacks. A missing one is usually unknown, since Secrets are often made outside Git.',
  consequence: 'it would not work until something makes that Secret',
  check: (snapshot) => missingAmong(snapshot, secretUses(snapshot), unsyncedSecret),
};

export const secretNeverMounted: Rule = {
  id: 'secret-never-mounted',
  severity: 'warning',
  summary: 'Some pod mounts the SecretProviderClass whose Secret a pod reads.',
  consequence: 'the CSI driver would never write that Secret, and the pods would never start',
  *check(snapshot) {
    for (const { resource, reference } of podUses(snapshot)) {
      if (reference.kind !== 'Secret' || snapshot.get('Secret', reference.namespace, reference.name)) continue;
      const supplies = suppliesOf(snapshot, reference);
      if (supplies.length === 0 || !supplies.every((supply) => awaitsMount(snapshot, supply))) continue;
      const [{ by }] = supplies;
      yield {
        resource,
        doubt: blindSpot(snapshot, 'Pod', reference.namespace),
        problem: `needs the ${nameOf(reference)} from ${cite(by)}, which no pod mounts`,
        remedy: `add a csi volume of the driver secrets-store.csi.k8s.io with secretProviderClass: ${by.name}, and mount it in a container`,
      };
    }
  },
};

/** A store or an issuer. Its kind has a twin without a namespace, whose name begins with `Cluster`. */
function useOfSource(resource: Resource, kind: string, name = ''): Use {
  const namespace = kind.startsWith('Cluster') ? undefined : resource.namespace;
  return { resource, verb: 'uses', reference: { kind, namespace, name } };
}

function* sourceUses(snapshot: Snapshot): Iterable<Use> {
  for (const secret of snapshot.ofKind(EXTERNAL_SECRET)) {
    const { secretStoreRef, data = [], dataFrom = [] } = secret.spec;
    for (const { sourceRef } of [...data, ...dataFrom]) {
      const store = sourceRef?.storeRef ?? secretStoreRef;
      if (store && !sourceRef?.generatorRef) yield useOfSource(secret, `${store.kind || 'SecretStore'}.external-secrets.io`, store.name);
    }
  }
  for (const certificate of snapshot.ofKind(CERTIFICATE)) {
    const { group, kind, name } = certificate.spec.issuerRef ?? {};
    if (!group || group === 'cert-manager.io') yield useOfSource(certificate, `${kind || 'Issuer'}.cert-manager.io`, name);
  }
}

export const secretSource: Rule = {
  id: 'secret-source',
  severity: 'warning',
  summary: "An ExternalSecret's store and a Certificate's issuer exist.",
  consequence: 'its Secret would never be made',
  check: (snapshot) => missingAmong(snapshot, sourceUses(snapshot)),
};

/** The Secrets of a Gateway's servers. A name with a slash is an address of some other sort. */
function credentialsOf({ spec }: ResourceOf<typeof GATEWAY>): string[] {
  return (spec.servers ?? []).flatMap(({ tls }) => {
    if (!tls || /PASSTHROUGH|ISTIO_MUTUAL/.test(tls.mode ?? '')) return [];
    return [tls.credentialName ?? [], tls.credentialNames ?? []].flat().filter((name) => !name.includes('/'));
  });
}

function certificateProblem(snapshot: Snapshot, resource: Resource, reference: Reference): Violation | undefined {
  if (!isUndeclared(snapshot, reference)) return keysProblem(snapshot, resource, reference);

  const misplaced = providerOf(snapshot, { ...reference, namespace: resource.namespace });
  if (!misplaced) return missing(snapshot, { resource, verb: 'takes its certificate from', reference });
  return {
    resource,
    doubt: blindSpot(snapshot, 'Secret', reference.namespace),
    problem: `takes its certificate from ${cite(misplaced)}, but Istio looks for it beside the gateway's pods`,
    remedy: `move that to the namespace ${reference.namespace}`,
  };
}

function keysProblem(snapshot: Snapshot, resource: Resource, reference: Reference): Violation | undefined {
  const keys = keysOf(snapshot, reference);
  const hasAll = (...wanted: string[]) => wanted.every((key) => keys?.includes(key));
  if (!keys || hasAll('tls.crt', 'tls.key') || hasAll('cert', 'key')) return undefined;
  return {
    resource,
    doubt: mayBePatched(snapshot),
    problem: `takes its certificate from the ${nameOf(reference)}, which lacks a key that Istio reads`,
    remedy: 'name its keys tls.crt and tls.key',
  };
}

/** cert-manager makes the Secrets of a Gateway that names an issuer. */
function isIssuedFor({ annotations }: Resource): boolean {
  return 'cert-manager.io/issuer' in annotations || 'cert-manager.io/cluster-issuer' in annotations;
}

export const gatewayCertificate: Rule = {
  id: 'gateway-certificate',
  severity: 'warning',
  summary:
    "A Gateway's `credentialName` is a Secret with a certificate and a key, in the namespace of the gateway's pods. Its `certificateRefs` exist.",
  consequence: 'every TLS handshake with that server would fail',
  *check(snapshot) {
    for (const gateway of istioGateways(snapshot)) {
      for (const name of credentialsOf(gateway.resource as ResourceOf<typeof GATEWAY>)) {
        for (const { namespace } of gatewayWorkloads(snapshot, gateway)) {
          const violation = certificateProblem(snapshot, gateway.resource, { kind: 'Secret', namespace, name });
          if (violation) yield violation;
        }
      }
    }
    for (const resource of snapshot.ofKind(KUBE_GATEWAY).filter((gateway) => !isIssuedFor(gateway))) {
      const secrets = certificatesOf(resource).filter(({ kind }) => kind === 'Secret');
      yield* missingAmong(
        snapshot,
        secrets.map((reference) => ({ resource, verb: 'takes its certificate from', reference })),
      );
    }
  },
};
