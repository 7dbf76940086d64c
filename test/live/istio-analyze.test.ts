// Without a cluster, istioctl leaves out the analyzers that read Pods or webhooks.
import * as fs from 'fs';
import * as path from 'path';
import { Chart } from 'cdk8s';
import * as k8s from 'cdk8s-keelson/k8s';
import { addEntrypoints } from './every-entrypoint';
import { addEveryOption } from './every-option';
import { addPlatform } from '../../examples/platform/platform';
import { addWorker } from '../../examples/worker/worker';
import { AUTHORIZATION_POLICY, kindOf } from '../../src/manifest/kinds';
import { impliedGateways } from '../../src/model/gateway-chart';
import { forwardings } from '../../src/model/routing/forwards';
import { describeLive, Manifest, useScratch } from '../lab';
import { istioctl, whyNoIstioctl } from '../lab/mesh/istioctl';
import { synthesizeApp, writtenTo } from '../lab/repository';
import { loadRecording } from '../recordings/mesh';
import { snapshotOf } from '../snapshot';

interface Message {
  readonly code: string;
  readonly level: string;
  readonly origin: string;
}

const APPS: Record<string, (app: k8s.GitOpsApp) => void> = {
  'the platform example': addPlatform,
  'the worker example': addWorker,
  'every option': addEveryOption,
  'every option of an entrypoint': (app) => addEntrypoints(new Chart(app, 'platform')),
};

/** A backend that the app says is defined elsewhere. */
function standIn(key: string, port: number | undefined): object[] {
  const [namespace, name] = key.split('/');
  const [metadata, labels] = [{ namespace, name }, { app: name }];
  const template = { metadata: { labels }, spec: { containers: [{ name, image: `${name}:1` }] } };
  return [
    { apiVersion: 'v1', kind: 'Service', metadata, spec: { selector: labels, ports: [{ name: 'http', port }] } },
    { apiVersion: 'apps/v1', kind: 'Deployment', metadata, spec: { template } },
  ];
}

/** istioctl takes what it cannot see to be missing, so it is given the gateways that releases make, and the backends. */
function completed(written: Manifest[]): object[] {
  const snapshot = snapshotOf(written);
  const gateways = impliedGateways(snapshot).flatMap(({ service, deployment }) => [service.manifest, deployment.manifest]);
  const unseen = forwardings(snapshot).filter(({ resolution }) => resolution.is === 'no Service');
  const ports = new Map(unseen.map(({ destination }) => [destination.serviceKey!, destination.port]));
  return [...written, ...gateways, ...[...ports].flatMap(([key, port]) => standIn(key, port))];
}

describeLive('istioctl analyze', [whyNoIstioctl], () => {
  const scratch = useScratch();

  function warningsOn(manifests: readonly object[]): Message[] {
    const file = path.join(scratch(), 'objects.yaml');
    fs.writeFileSync(file, manifests.map((manifest) => JSON.stringify(manifest)).join('\n---\n'));
    const output = istioctl(['analyze', '--use-kube=false', '--all-namespaces', '--output=json', file]);
    const messages: Message[] = JSON.parse(/^\[(\]|.*^\])/ms.exec(output)![0]);
    return messages.filter(({ level }) => level !== 'Info');
  }

  /** The policies that demand a token on every port, because the number of the container's port is not known. */
  function withoutPorts(written: Manifest[]): string[] {
    const denying = written.filter((manifest) => kindOf(manifest) === AUTHORIZATION_POLICY && manifest.spec.action === 'DENY');
    const unscoped = denying.filter(({ spec }) => !JSON.stringify(spec).includes('"ports"'));
    return unscoped.map(({ metadata }) => `AuthorizationPolicy ${metadata.namespace}/${metadata.name}`);
  }

  test.each(Object.entries(APPS))('has no other warning for %s than IST0175, and IST0133 where the port is unknown', (_, build) => {
    const written = writtenTo(synthesizeApp(scratch(), build));
    const isExpected = ({ code, origin }: Message) => code === 'IST0175' || (code === 'IST0133' && withoutPorts(written).includes(origin));
    expect(warningsOn(completed(written)).filter((message) => !isExpected(message))).toEqual([]);
  });

  test.each(['allow-to-limits', 'egress-hosts', 'egress-ranges', 'egress-aws'])('has no warning for what allowTo wrote in %s', (name) => {
    expect(warningsOn(completed(loadRecording(name).manifests))).toEqual([]);
  });

  test('does warn once the Gateways are taken away', () => {
    const broken = writtenTo(synthesizeApp(scratch(), addPlatform)).filter(({ kind }) => kind !== 'Gateway');
    expect(warningsOn(completed(broken)).map(({ code }) => code)).toContain('IST0101');
  });
});
