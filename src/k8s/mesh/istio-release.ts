import { Duration } from 'cdk8s';
import { Construct } from 'constructs';
import { dnsLabel } from '../../common/names';
import { Format } from '../../common/problems';
import { acknowledge } from '../core';
import { HardenedHelmRelease } from '../helm/release';
import { HardenedHelmReleaseProps } from '../helm/release-props';
import { NEVER_INJECTED } from '../mesh-contract/injection';

/** Where all of a mesh's charts come from. */
export type IstioCharts = Required<Pick<HardenedHelmReleaseProps, 'version' | 'repository'>> &
  Pick<HardenedHelmReleaseProps, 'credentialsSecretName'>;

type OneChart = Omit<HardenedHelmReleaseProps, keyof IstioCharts>;

/** A namespace that the mesh creates and labels. */
export const ownNamespace: Format = (name) =>
  dnsLabel(name) ??
  (name === 'default' || name.startsWith('kube-') || NEVER_INJECTED.includes(name)
    ? 'belongs to Kubernetes; choose a namespace that the mesh can own'
    : undefined);

/** @param ownVersion whether the version is this release's own, and not one that a control plane already warns about */
export function istioRelease(
  scope: Construct,
  id: string,
  charts: IstioCharts,
  props: OneChart,
  ownVersion: boolean = false,
): HardenedHelmRelease {
  // The wait is stated, as the address of a mirror need not show that its `gateway` is Istio's.
  const release = new HardenedHelmRelease(scope, id, { ...charts, waitTimeout: Duration.minutes(8), ...props });
  acknowledge(release, 'prop-not-honoured', "admission guards, not waits, keep the mesh's pods from starting too early");
  if (!ownVersion) acknowledge(release, 'untested-version', 'istiod has the same version, and warns for the whole mesh');
  return release;
}
