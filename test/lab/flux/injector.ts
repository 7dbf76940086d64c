import { Manifest } from '../api';

export const INJECTOR_FLAGS = [
  '--feature-gates=MutatingAdmissionPolicy=true',
  '--runtime-config=admissionregistration.k8s.io/v1beta1=true',
];

const HEAD = { apiVersion: 'admissionregistration.k8s.io/v1beta1', metadata: { name: 'lab-injector' } };

const MARK_AS_INJECTED = `Object{metadata: Object.metadata{annotations: {
  'sidecar.istio.io/status': '{"containers":["' + object.spec.containers[0].name + '"]}'}}}`;

const FILL_IN_IMAGE = `object.spec.containers[0].image != 'auto' ? [] :
  [JSONPatch{op: 'replace', path: '/spec/containers/0/image', value: 'lab/proxy'}]`;

/** No istiod runs, so the mesh's guards would refuse meshed pods. This policy passes each pod's first container off as the proxy. */
export const INJECTOR: Manifest[] = [
  {
    ...HEAD,
    kind: 'MutatingAdmissionPolicy',
    spec: {
      matchConstraints: { resourceRules: [{ apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['pods'] }] },
      reinvocationPolicy: 'Never',
      mutations: [
        { patchType: 'ApplyConfiguration', applyConfiguration: { expression: MARK_AS_INJECTED } },
        { patchType: 'JSONPatch', jsonPatch: { expression: FILL_IN_IMAGE } },
      ],
    },
  },
  { ...HEAD, kind: 'MutatingAdmissionPolicyBinding', spec: { policyName: HEAD.metadata.name } },
];
