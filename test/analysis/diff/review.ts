import { ApiObject, Chart } from 'cdk8s';
import { addPlatform } from '../../../examples/platform/platform';
import { addShop, RENDERS } from '../../../examples/shop/shop';
import { effectsOf } from '../../../src/analysis/diff';
import { Change } from '../../../src/analysis/diff/change';
import { Effect } from '../../../src/analysis/diff/effect';
import * as k8s from '../../../src/k8s';
import { kindOf } from '../../../src/manifest/kinds';
import { describe as nameOf } from '../../../src/manifest/resource';
import { defaultStage } from '../../../src/manifest/stages';
import { synth, testApp } from '../../helpers';
import { snapshotOf } from '../../snapshot';

/** Manifests for a test to change. */
export class Manifests {
  public all: any[];

  constructor(manifests: readonly object[]) {
    this.all = JSON.parse(JSON.stringify(manifests));
  }

  get(kind: string, name: string) {
    const found = this.all.find((manifest) => manifest.kind === kind && manifest.metadata.name === name);
    if (!found) throw new Error(`there is no ${kind} ${name}`);
    return found;
  }

  container(deployment: string) {
    return this.get('Deployment', deployment).spec.template.spec.containers[0];
  }

  /** Sets an annotation of the load balancer controller, or removes it. */
  alb(ingress: string, setting: string, value: string | undefined) {
    this.get('Ingress', ingress).metadata.annotations[`alb.ingress.kubernetes.io/${setting}`] = value;
  }

  remove(kind: string, name: string) {
    this.all.splice(this.all.indexOf(this.get(kind, name)), 1);
  }
}

export type Edit = (manifests: Manifests) => unknown;

export function edited(manifests: readonly object[], edit: Edit = () => {}): any[] {
  const copy = new Manifests(manifests);
  edit(copy);
  return new Manifests(copy.all).all;
}

const written = (app: k8s.GitOpsApp) => synth(app).objects.map(({ manifest }) => manifest);

export function platformExample() {
  const { app } = testApp();
  app.node.tryRemoveChild('platform');
  addPlatform(app);
  return written(app);
}

/** @param extend adds to the example's chart */
export function shopExample(extend: (chart: Chart, mesh: k8s.IstioFoundation) => unknown = () => {}) {
  const { app } = testApp({ delivery: k8s.Delivery.flux({ path: 'shop', cacheDir: RENDERS }) });
  app.node.tryRemoveChild('platform');
  addShop(app);
  extend(app.node.findChild('shop') as Chart, app.node.findChild('platform').node.findChild('mesh') as k8s.IstioFoundation);
  return written(app);
}

/** A sound Deployment in the shop, with its account and its Service. */
export function addService(chart: Chart, name: string) {
  const labels = { app: name };
  const securityContext = {
    runAsNonRoot: true,
    allowPrivilegeEscalation: false,
    capabilities: { drop: ['ALL'] },
    seccompProfile: { type: 'RuntimeDefault' },
  };
  const containers = [{ name, image: `example/${name}:1.0.0`, ports: [{ containerPort: 8080 }], securityContext }];
  const template = { metadata: { labels }, spec: { serviceAccountName: name, containers } };
  const metadata = { name, namespace: 'shop' };
  new ApiObject(chart, `${name}-account`, { apiVersion: 'v1', kind: 'ServiceAccount', metadata });
  new ApiObject(chart, `${name}-pods`, {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata,
    spec: { selector: { matchLabels: labels }, template },
  });
  const spec = { selector: labels, ports: [{ name: 'http', port: 80, targetPort: 8080 }] };
  new ApiObject(chart, `${name}-service`, { apiVersion: 'v1', kind: 'Service', metadata, spec });
}

/** The effects in the groups Opened, Broken and Routine. */
export function reviewed(before: any[], after: any[], { staged = true } = {}): Effect[] {
  const [earlier, later] = [before, after].map((all) => snapshotOf(all, {}, (one) => (staged ? defaultStage(kindOf(one)) : undefined)));
  return effectsOf(new Change(earlier, later), ['opened', 'broken', 'routine']);
}

/** A line for each effect, and below it one for each detail. */
export function linesOf(effects: readonly Effect[]): string[] {
  return effects.flatMap(({ id, resource, outcome, details = [] }) => [
    `${id}: ${nameOf(resource)} ${outcome}`,
    ...details.map((detail) => `  ${detail}`),
  ]);
}
