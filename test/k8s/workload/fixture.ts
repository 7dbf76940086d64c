import { Chart } from 'cdk8s';
import { explain } from '../../../src/analysis/explain';
import * as k8s from '../../../src/k8s';
import { qualifiedName } from '../../../src/manifest/resource';
import { parseAddress } from '../../../src/model/request';
import { allWorkloads } from '../../../src/model/workloads';
import { readInput } from '../../../src/sources/input';
import { addObject, synth, testApp } from '../../helpers';
import { workloadSpec } from '../../specs';

export const HTTP = { name: 'http', port: 80, targetPort: 8080 };
export const SQL = { name: 'tcp-sql', port: 5432 };

/** A mesh with the namespaces `shop` and `billing`, to which workloads are added as plain objects. */
export function shop({ defaultDeny = true } = {}) {
  const { app, chart } = testApp();
  const mesh = new k8s.IstioFoundation(chart, 'mesh', { version: '1.30.3' });
  for (const namespace of ['shop', 'billing']) new k8s.HardenedNamespace(chart, namespace, { mesh, defaultDeny });
  return { app, ...toolsOf(chart, mesh), output: () => outputOf(app) };
}

export function toolsOf(chart: Chart, mesh: k8s.IMeshFoundation) {
  /** A Deployment with an account of its own, and a Service if it has ports. */
  const deploy = (id: string, ports: object[] = [], { pod = {}, labels = {}, annotations = {} } = {}) => {
    const [namespace, name] = id.split('/');
    const spec = workloadSpec(name, { serviceAccountName: name, ...pod });
    spec.template.metadata = { labels: { app: name, ...labels }, annotations } as any;
    addObject(chart, 'v1', 'ServiceAccount', name, { namespace });
    if (ports.length > 0) addObject(chart, 'v1', 'Service', name, { namespace, spec: { selector: { app: name }, ports } });
    return addObject(chart, 'apps/v1', 'Deployment', name, { namespace, spec });
  };
  const named = (id: string, props: Partial<k8s.MeshedWorkloadProps> = {}) => {
    const [namespace, name] = id.split('/');
    return new k8s.MeshedWorkload(chart, `${name}-${props.kind ?? 'access'}`, { mesh, namespace, name, ...props });
  };
  return { chart, mesh, deploy, named };
}

function outputOf(app: k8s.GitOpsApp) {
  const written = synth(app);
  const { snapshot } = readInput([app.outdir], {});
  /** What becomes of a request, by the model that the mesh lab's recording holds. */
  const call = (from: string, line: string) => {
    const [url, method = 'GET'] = line.split(' ').reverse();
    const caller = allWorkloads(snapshot).find(({ resource }) => qualifiedName(resource) === from);
    const { branches } = explain(snapshot, { ...parseAddress(url)!, method, headers: {} }, caller);
    return branches.map(({ outcome }) => outcome).join();
  };
  const names = (kind: string) => written.all(kind).map(({ metadata }) => `${metadata.namespace}/${metadata.name}`);
  return { ...written, call, names };
}
