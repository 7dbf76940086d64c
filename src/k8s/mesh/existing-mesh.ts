import { Construct } from 'constructs';
import { STATUS_PORT } from './istio-gateway-values';
import { IngressGatewayAttributes, IstioAttributes } from './istio-props';
import { boolean, oneOf, port, struct } from '../../common/formats';
import { dnsLabel, dnsSubdomain, labelKey, labelValue, serviceName } from '../../common/names';
import { Problems } from '../../common/problems';
import { declaredReleases } from '../../model/releases';
import { allWorkloads } from '../../model/workloads';
import { contextOf } from '../core/context';
import { checkOptionSpelling } from '../core/props';
import { withAmbient } from '../mesh-contract/ambient';
import { ambientMtls, trustDomain } from '../mesh-contract/formats';
import { injectionLabelsOf } from '../mesh-contract/injection';
import { DataPlane, IIngressGateway, IMeshFoundation, MtlsMode } from '../mesh-contract/mesh';
import { checkOptOuts } from '../namespace/opt-outs';

export function existingMesh(scope: Construct, attrs: IstioAttributes): IMeshFoundation {
  checkOptionSpelling(scope, 'k8s.IstioAttributes', attrs);
  const problems = new Problems(scope.node.path);
  problems.require('namespace', attrs.namespace, dnsLabel);
  problems.require('trustDomain', attrs.trustDomain, trustDomain);
  problems.require('defaultMtls', attrs.defaultMtls, oneOf(MtlsMode));
  problems.require('cniEnabled', attrs.cniEnabled, boolean);
  problems.require('revision', attrs.revision, dnsLabel);
  problems.check('dataPlane', attrs.dataPlane, oneOf(DataPlane));
  problems.checkEach('trustDomainAliases', attrs.trustDomainAliases, trustDomain);
  const isAmbient = attrs.dataPlane === DataPlane.AMBIENT;
  if (isAmbient) {
    problems.check('defaultMtls', attrs.defaultMtls, ambientMtls);
  } else {
    problems.ignored(
      { trustDomainAliases: attrs.trustDomainAliases },
      'dataPlane is not AMBIENT, and sidecars apply the aliases themselves',
    );
  }
  const isMap = problems.check('ingressGateway', attrs.ingressGateway, struct);
  const ingressGateway = isMap && attrs.ingressGateway ? existingGateway(problems, attrs.ingressGateway) : undefined;
  problems.throwIfAny();
  const { namespace, defaultMtls, cniEnabled } = attrs;
  excuseUndeclared(scope, namespace);
  if (ingressGateway) excuseUndeclared(scope, ingressGateway.namespace);
  const mesh = {
    namespace,
    trustDomain: attrs.trustDomain,
    defaultMtls,
    cniEnabled,
    ingressGateway,
    injectionLabels: injectionLabelsOf(attrs.revision),
  };
  if (!isAmbient) return mesh;
  const settings = { trustDomainAliases: [...(attrs.trustDomainAliases ?? [])] };
  checkOptOuts(scope, settings);
  return withAmbient(mesh, settings);
}

/** The namespaces of a mesh that is already installed are not this app's to declare, unless the app runs something there itself. */
function excuseUndeclared(scope: Construct, namespace: string): void {
  contextOf(scope).excuses.add(({ id, resource }, snapshot) => {
    if (id !== 'undeclared-namespace' || resource.namespace !== namespace) return undefined;
    const runsThere = [...declaredReleases(snapshot), ...allWorkloads(snapshot)].some((one) => one.namespace === namespace);
    return runsThere ? undefined : 'the namespace belongs to a mesh that is already installed';
  });
}

function existingGateway(problems: Problems, attrs: IngressGatewayAttributes): IIngressGateway {
  problems.require('ingressGateway.namespace', attrs.namespace, dnsLabel);
  problems.require('ingressGateway.serviceName', attrs.serviceName, serviceName);
  problems.require('ingressGateway.serviceAccountName', attrs.serviceAccountName, dnsSubdomain);
  problems.require('ingressGateway.podLabels', attrs.podLabels, (labels) =>
    Object.keys(labels).length > 0 ? undefined : "would select every proxy in the mesh; copy the selector of the gateway's Service",
  );
  problems.checkMap('ingressGateway.podLabels', attrs.podLabels, labelKey, labelValue);
  problems.require('ingressGateway.httpPort', attrs.httpPort, port);
  problems.check('ingressGateway.statusPort', attrs.statusPort, port);
  return { ...attrs, podLabels: { ...attrs.podLabels }, statusPort: attrs.statusPort ?? STATUS_PORT };
}
