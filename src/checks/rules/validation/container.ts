import {
  all,
  atMostOne,
  before,
  between,
  choice,
  demand,
  each,
  exactlyOne,
  fields,
  filled,
  forbid,
  is,
  needs,
  notNegative,
  atLeast,
  unique,
} from './checks';
import { fieldOfVariable, resourceOfVariable } from './downward-api';
import { Check, Inspection } from './inspection';
import { requirements } from './resources';
import { label, optionalPortNumber, portName, portNumber, portNumberOrName, relativePath, subdomain } from './values';
import { matching } from '../../../common/formats';
import { dataKey } from '../../../common/names';
import * as k8s from '../../../manifest/types';

export const protocol = choice('TCP', 'UDP', 'SCTP');
export const userOrGroup = between(0, 2 ** 31 - 1);

const port: Check<k8s.ContainerPort> = fields(
  { name: portName, containerPort: portNumber, hostPort: optionalPortNumber, protocol },
  needs('containerPort'),
);

/** The name is not shown, since in `NAME=value` the value may be a secret. */
function variableNameLike(pattern: RegExp, remedy: string): Check<string> {
  return (name, at) => {
    if (name !== '' && !pattern.test(name)) at.refuse(`has an illegal name of a variable at ${at.field}`, remedy, name);
  };
}

const anyVariableName = variableNameLike(/^[ -<>-~]+$/, 'use printable ASCII without "="');
const plainVariableName: Check<string> = before(
  32,
  variableNameLike(/^[-._a-zA-Z][-.\w]*$/, 'use letters, digits, "_", "-" and ".", and no digit first'),
);

const variableName: Check<string> = (name, at) => {
  if (/^[ -<>-~]*$/.test(name)) plainVariableName(name, at);
  else anyVariableName(name, at);
};

const keyReference: Check<k8s.SecretKeySelector> = fields({ name: subdomain, key: is(dataKey) }, needs('name', 'key'));

const variable: Check<k8s.EnvVar> = fields(
  {
    name: variableName,
    valueFrom: fields(
      { fieldRef: fieldOfVariable, resourceFieldRef: resourceOfVariable, configMapKeyRef: keyReference, secretKeyRef: keyReference },
      exactlyOne('fieldRef', 'resourceFieldRef', 'configMapKeyRef', 'secretKeyRef', 'fileKeyRef'),
    ),
  },
  needs('name'),
  atMostOne('value', 'valueFrom'),
);

/** The API server checks this name as it does a prefix, so it may end in "-". */
const sourceReference: Check<k8s.SecretEnvSource> = fields(
  { name: (name, at) => subdomain(name.replace(/(?<=.)-$/, 'a'), at) },
  needs('name'),
);

const variableSource: Check<k8s.EnvFromSource> = fields(
  { prefix: variableName, configMapRef: sourceReference, secretRef: sourceReference },
  exactlyOne('configMapRef', 'secretRef'),
);

const mount: Check<k8s.VolumeMount> = fields(
  {
    subPath: relativePath,
    subPathExpr: relativePath,
    mountPropagation: filled(choice('None', 'HostToContainer', 'Bidirectional')),
    recursiveReadOnly: choice('Disabled', 'IfPossible', 'Enabled'),
  },
  needs('name', 'mountPath'),
  atMostOne('subPath', 'subPathExpr'),
);

const httpGet: Check<k8s.HTTPGetAction> = fields(
  {
    port: portNumberOrName,
    scheme: choice('HTTP', 'HTTPS'),
    httpHeaders: each(
      fields({ name: is(matching(/^[-A-Za-z0-9]+$/, 'the name of a header: use letters, digits and "-"')) }, needs('name')),
    ),
  },
  needs('port'),
);
const tcpSocket: Check<k8s.TCPSocketAction> = fields({ port: portNumberOrName }, needs('port'));
const exec: Check<k8s.ExecAction> = needs('command');

const probe: Check<k8s.Probe> = fields(
  {
    exec,
    httpGet,
    tcpSocket,
    grpc: fields({ port: portNumber }, needs('port')),
    initialDelaySeconds: notNegative,
    timeoutSeconds: notNegative,
    periodSeconds: notNegative,
    successThreshold: notNegative,
    failureThreshold: notNegative,
    terminationGracePeriodSeconds: atLeast(1),
  },
  exactlyOne('exec', 'httpGet', 'tcpSocket', 'grpc'),
);

const singleSuccess = is((count) => (count > 1 ? 'is for readiness probes only; use 1' : undefined));
const restartingProbe: Check<k8s.Probe> = all(probe, fields({ successThreshold: singleSuccess }));
const readinessProbe: Check<k8s.Probe> = all(probe, (value, at) =>
  forbid(at, value, ['terminationGracePeriodSeconds'], 'in a readiness probe'),
);

const hook: Check<k8s.LifecycleHandler> = fields(
  { exec, httpGet, tcpSocket, sleep: fields({ seconds: notNegative }) },
  exactlyOne('exec', 'httpGet', 'tcpSocket', 'sleep'),
);

const profileType = choice('RuntimeDefault', 'Unconfined', 'Localhost');

/** Of seccomp or AppArmor. */
export const profile: Check<k8s.SeccompProfile> = fields({ type: profileType }, needs('type'), (value, at) => {
  const { type, localhostProfile } = value;
  if (type === 'Localhost' && localhostProfile !== '') demand(at, 'localhostProfile', localhostProfile);
  if (type === 'RuntimeDefault' || type === 'Unconfined') forbid(at, value, ['localhostProfile'], `with the type ${type}`);
});

function escalationAgrees({ allowPrivilegeEscalation, privileged, capabilities }: k8s.SecurityContext, at: Inspection): void {
  if (allowPrivilegeEscalation !== false) return;
  const remedy = 'remove one of the two';
  if (privileged) at.refuse(`is privileged but forbids privilege escalation at ${at.field}`, remedy);
  if (capabilities?.add?.includes('CAP_SYS_ADMIN')) at.refuse(`adds CAP_SYS_ADMIN but forbids privilege escalation at ${at.field}`, remedy);
}

const securityContext: Check<k8s.SecurityContext> = fields(
  {
    runAsUser: userOrGroup,
    runAsGroup: userOrGroup,
    procMount: choice('Default', 'Unmasked'),
    seccompProfile: profile,
    appArmorProfile: profile,
  },
  escalationAgrees,
);

function propagationIsPrivileged({ volumeMounts, securityContext: context }: k8s.Container, at: Inspection): void {
  if (context?.privileged || !volumeMounts?.some(({ mountPropagation }) => mountPropagation === 'Bidirectional')) return;
  at.miss(`has a Bidirectional mount at ${at.field}, which is not privileged`, 'use HostToContainer', at.written('securityContext'));
}

const anyContainer: Check<k8s.Container> = fields(
  {
    name: label,
    // A template may have such an image, but no pod is made from it.
    image: (image, at) => {
      if (image !== image.trim()) {
        at.doubting('a webhook may rewrite it', () => at.refuse(`has space around the image at ${at.field}`, 'remove it'));
      }
    },
    imagePullPolicy: choice('Always', 'IfNotPresent', 'Never'),
    terminationMessagePolicy: choice('File', 'FallbackToLogsOnError'),
    restartPolicy: filled(choice('Always', 'OnFailure', 'Never')),
    ports: each(
      port,
      unique('name', ({ name }) => name),
    ),
    env: each(variable),
    envFrom: each(variableSource),
    resources: requirements,
    resizePolicy: each(fields({ resourceName: choice('cpu', 'memory'), restartPolicy: choice('NotRequired', 'RestartContainer') })),
    volumeMounts: each(
      mount,
      unique('mountPath', ({ mountPath }) => mountPath),
    ),
    volumeDevices: each(needs('name', 'devicePath')),
    livenessProbe: restartingProbe,
    startupProbe: restartingProbe,
    readinessProbe,
    lifecycle: fields({ postStart: hook, preStop: hook }),
    securityContext,
  },
  needs('name', 'image'),
  propagationIsPrivileged,
);

export const container: Check<k8s.Container> = all(
  anyContainer,
  before(35, (value, at) => forbid(at, value, ['restartPolicy'], 'outside initContainers before Kubernetes 1.35')),
);

export const initContainer: Check<k8s.Container> = all(anyContainer, (value, at) => {
  if (value.restartPolicy === 'Always') return;
  for (const name of ['lifecycle', 'livenessProbe', 'readinessProbe', 'startupProbe'] as const) {
    if (!value[name]) continue;
    const problem = `sets ${at.fieldBelow(name)} on an init container that runs to its end`;
    at.miss(problem, 'remove it, or make a sidecar of the container with restartPolicy: Always', value.restartPolicy);
  }
});
