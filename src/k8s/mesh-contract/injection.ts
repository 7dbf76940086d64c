import * as yaml from 'js-yaml';
import { matching } from '../../common/formats';
import { Format } from '../../common/problems';
import { NO_REVISION } from '../../model/mesh/injection';

export { NEVER_INJECTED, NO_REVISION } from '../../model/mesh/injection';

/** `istiod-<revision>` names a Service and a Helm release, which has at most 53 characters. */
const revisionSpelling: Format = matching(
  /^[a-z0-9]([-a-z0-9]*[a-z0-9])?$/,
  'a legal revision: use lower-case letters, digits and "-", as in 1-30',
  46,
);

export const revisionName: Format = (name) => {
  if (revisionSpelling(name)) return revisionSpelling(name);
  const staysText = typeof yaml.load(name) === 'string' && !/^(y|n|yes|no|on|off)$/.test(name);
  return staysText ? undefined : "is not text to YAML, and Istio's templates do not always quote it; write it like 1-30";
};

/** A revision as the charts take it. Given "default", they would make a second control plane with the first one's labels. */
export function chartRevision(revision: string): string | undefined {
  return revision === NO_REVISION ? undefined : revision;
}

/** The label by which a namespace asks one control plane for sidecars. Never both, as `istio-injection` would win. */
export function injectionLabelsOf(revision: string): Record<string, string> {
  return revision === NO_REVISION ? { 'istio-injection': 'enabled' } : { 'istio.io/rev': revision };
}
