// A profile, which is usually in AWS and out of sight, sends pods to Fargate. These are the signs of one in the manifests.
import { authoredWorkloads } from './authored';
import { COMPUTE_TYPE } from './fargate';
import { cite } from '../../../manifest/resource';
import { fitted, LABELS } from '../../../manifest/shapes/shape';
import { Snapshot } from '../../../manifest/snapshot';
import { LabelSelectorRequirement, PodSpec } from '../../../manifest/types';
import { derived } from '../../../model/derived';
import { SelectorIndex } from '../../../model/labels';
import { dataPlaneOf } from '../../../model/mesh/data-plane';
import { INJECT } from '../../../model/mesh/injection';
import { interceptsNothing } from '../../../model/mesh/interception';
import { mayBePatched } from '../../../model/sight';
import { Doubt } from '../../../model/verdict';
import { Workload } from '../../../model/workloads';
import { Rule } from '../../rule';

const PROFILE_LABEL = 'eks.amazonaws.com/fargate-profile';
const PROFILE = { selectors: [{ namespace: 'text', labels: LABELS }] } as const;
const PERHAPS: Doubt = { because: 'the profile may be gone, or be of another cluster', isSlight: true };

/** The selectors of the profiles that AWS Controllers for Kubernetes make. */
const profileSelectors = derived((snapshot) => {
  const selectors = snapshot.ofKind('FargateProfile.eks.services.k8s.aws').flatMap((profile) => {
    return (fitted(profile.manifest.spec, PROFILE).selectors ?? []).map((selector) => ({ profile, ...selector }));
  });
  return new SelectorIndex(
    selectors,
    ({ namespace = '' }) => namespace,
    ({ labels }) => ({ matchLabels: labels }),
  );
});

function demandsFargate({ key, operator, values = [] }: LabelSelectorRequirement): boolean {
  return key === COMPUTE_TYPE && operator === 'In' && values.every((value) => value === 'fargate');
}

function isPinnedToFargate({ nodeSelector, affinity, schedulerName }: PodSpec): boolean {
  if (nodeSelector?.[COMPUTE_TYPE] === 'fargate' || schedulerName === 'fargate-scheduler') return true;
  const terms = affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms ?? [];
  return terms.length > 0 && terms.every(({ matchExpressions = [] }) => matchExpressions.some(demandsFargate));
}

function signOfFargate(snapshot: Snapshot, { pod, namespace, labels, annotations }: Workload): { sign: string; doubt?: Doubt } | undefined {
  if (isPinnedToFargate(pod)) return { sign: 'they can be scheduled nowhere else' };
  if (annotations[COMPUTE_TYPE] === 'ec2') return undefined;
  if (annotations[COMPUTE_TYPE] === 'fargate') return { sign: `by the annotation ${COMPUTE_TYPE}`, doubt: PERHAPS };
  if (PROFILE_LABEL in labels) return { sign: `by the label ${PROFILE_LABEL}`, doubt: PERHAPS };
  const [selector] = profileSelectors(snapshot).selecting(namespace, labels);
  return selector && { sign: `by ${cite(selector.profile)}`, doubt: PERHAPS };
}

export const sidecarOnFargate: Rule = {
  id: 'sidecar-on-fargate',
  severity: 'error',
  summary: 'Pods that are sent to Fargate get no sidecar.',
  consequence: "they would never start, as Fargate allows neither Istio's node agent nor NET_ADMIN",
  *check(snapshot) {
    for (const workload of authoredWorkloads(snapshot)) {
      const found = signOfFargate(snapshot, workload);
      if (!found || dataPlaneOf(snapshot, workload).mode !== 'sidecar' || interceptsNothing(snapshot, workload)) continue;
      yield {
        resource: workload.resource,
        doubt: workload.resource.mayBeChanged ? mayBePatched(snapshot) : found.doubt,
        problem: `has pods with a sidecar on Fargate (${found.sign})`,
        remedy: `run them on nodes, or label them ${INJECT}=false`,
      };
    }
  },
};
