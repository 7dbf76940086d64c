import { effectsOf } from '../../../src/analysis/diff';
import { Change } from '../../../src/analysis/diff/change';
import { Effect } from '../../../src/analysis/diff/effect';
import * as k8s from '../../../src/k8s';
import { describe } from '../../../src/manifest/resource';
import { scratch, synth, testApp } from '../../helpers';
import { changeBetween } from '../../recordings/flux';
import { Kit } from '../../recordings/flux/kit';
import { snapshotOf } from '../../snapshot';

const PATH = 'clusters/test/platform';

export const flux = (name?: string) => k8s.Delivery.flux({ path: PATH, name });
export const argoCd = (options: Partial<k8s.ArgoCdDeliveryOptions> = {}) =>
  k8s.Delivery.argoCd({ path: PATH, repoUrl: 'https://git.example.com/fleet.git', ...options });
export const rendered = () => k8s.Delivery.rendered({ path: PATH, cacheDir: scratch() });

export function output(delivery: k8s.Delivery, build: (kit: Kit) => unknown = () => undefined): string {
  const { app, chart } = testApp({ delivery });
  build(new Kit(chart, app, 'shop', 'https://charts.example.com'));
  synth(app);
  return app.outdir;
}

export const ofOutputs = (before: string, after: string) => effectsOf(changeBetween(before, after), ['lost', 'stuck']);

export const ofManifests = (before: object[], after: object[]) =>
  effectsOf(new Change(snapshotOf(before), snapshotOf(after)), ['lost', 'stuck']);

/** `object-deleted ConfigMap shop/a` for each. */
export const headsOf = (effects: readonly Effect[]) => effects.map(({ id, resource }) => `${id} ${describe(resource)}`);

export const textOf = (effects: readonly Effect[]) =>
  effects.flatMap(({ outcome, details = [], remedy = '', safeCommits = [] }) => [outcome, ...details, remedy, ...safeCommits]).join('\n');

/** An object named `a`, in the namespace `shop` if its kind has one. */
export function object(apiVersion: string, kind: string, { metadata, ...rest }: Record<string, any> = {}) {
  return { apiVersion, kind, metadata: { name: 'a', namespace: 'shop', ...metadata }, ...rest };
}

export const annotated = (annotations: Record<string, string>) => ({ metadata: { annotations } });
