import { Check } from './condition';
import { Fault, faultsOf, Located } from './evaluate';
import { ANY_KEY, isSecretKind, MAX_VALUES_SHOWN, quote } from './quoting';
import { Resource } from '../../manifest/resource';
import { Rule } from '../rule';

/** The namespaces that a guardrail covers: those listed, or all others. */
export interface Reach {
  readonly namespaces: readonly string[];
  readonly excluded: boolean;
}

/** A guardrail, in terms that belong to no engine. */
export interface Policy {
  readonly name: string;
  readonly kinds: readonly { readonly apiGroup: string; readonly kind: string; readonly plural: string }[];
  readonly check: Check;
  readonly message: string;
  readonly quoteValues: boolean;
  readonly action: 'deny' | 'warn' | 'audit';
  /** Known only at synth. */
  reach(): Reach;
}

const IN_CLUSTER = {
  deny: 'the cluster would refuse it',
  warn: 'the cluster would warn of it',
  audit: 'the cluster would record it as a violation',
};

/** @param inCluster whether an engine in the cluster enforces it too, which no acknowledgement would reach */
export function guardrailRule(policy: Policy, inCluster: boolean): Rule {
  const kinds = policy.kinds.map(({ apiGroup, kind }) => (apiGroup ? `${kind}.${apiGroup}` : kind));
  return {
    id: policy.name,
    severity: policy.action === 'deny' ? 'error' : 'warning',
    fatal: policy.action === 'deny' && inCluster,
    summary: policy.message,
    consequence: inCluster ? IN_CLUSTER[policy.action] : "it is against the platform's policy",
    *check(snapshot) {
      const reach = policy.reach();
      for (const resource of kinds.flatMap((kind) => snapshot.ofKind(kind))) {
        if (!covers(reach, resource) || !faultsOf(policy.check, resource.manifest)) continue;
        // The first alternative is always that the object is being deleted, which is no advice.
        const stated = 'of' in policy.check ? { ...policy.check, of: policy.check.of.slice(1) } : policy.check;
        const mayQuote = policy.quoteValues && !isSecretKind(resource.manifest.kind);
        const faults = faultsOf(stated, resource.manifest)!.map((fault) => (mayQuote ? withValues(fault) : withoutValues(fault)));
        yield { resource, problem: `breaks a guardrail (${summarize(faults)})`, remedy: policy.message };
      }
    },
  };
}

/** As in both engines, a Namespace counts as being in itself, and any other cluster-scoped object is always covered. */
function covers({ namespaces, excluded }: Reach, { kind, name, namespace }: Resource): boolean {
  const home = kind === 'Namespace' ? name : namespace;
  return home === undefined || namespaces.includes(home) !== excluded;
}

function withoutValues({ place, problem }: Fault): string {
  return `${place} ${problem}`;
}

function withValues(fault: Fault): string {
  const { place, problem, found, foundWithin = [] } = fault;
  const quotesOf = (values: readonly Located[]): string[] => values.flatMap(({ value, steps }) => quote(value, steps) ?? []);
  const within = quotesOf(foundWithin);
  if (within.length > 0) return `${place} ${problem} (found ${summarize(within)})`;
  // The place of a key has the key in it already.
  if (!found || found.steps.at(-1) === ANY_KEY) return withoutValues(fault);
  return [place, ...quotesOf([found]), problem].join(' ');
}

function summarize(faults: readonly string[]): string {
  const distinct = [...new Set(faults)];
  const more = distinct.length - MAX_VALUES_SHOWN;
  return distinct.slice(0, MAX_VALUES_SHOWN).join(', ') + (more > 0 ? ` and ${more} more` : '');
}
