import { Format } from '../../common/problems';
import { minorOf } from '../../common/versions';

/** The oldest Flux that takes the output, and the default. */
export const OLDEST_FLUX = '2.6';

/** What later versions add to a HelmRelease. An older one refuses the whole object for a field that it does not know. */
export interface FluxFeatures {
  /** helm-controller 1.4 */
  readonly retryOnFailure: boolean;
  /** helm-controller 1.6 */
  readonly literalValues: boolean;
}

export const fluxVersion: Format = (value) => {
  if (typeof value !== 'string' || !/^v?2\.\d+(\.\d+)?$/.test(value)) {
    return 'is not a version of Flux such as "2.9"; give that of the distribution, as `flux version` shows it, and not a controller\'s';
  }
  return minorOf(value) < minorOf(OLDEST_FLUX) ? `is too old; upgrade Flux to ${OLDEST_FLUX} or later` : undefined;
};

export function featuresOf(version: string): FluxFeatures {
  const minor = minorOf(version);
  return { retryOnFailure: minor >= 7, literalValues: minor >= 9 };
}
