// Which PeerAuthentication holds for a port.
import { EDGE, edgeRoutes, peerAuthentication, selecting, to, authorizationPolicy } from './objects';
import { API, CRON, HOST, REPORT } from './platform';
import { fromEach, Scenario } from './scenario';
import { Manifest } from '../../api';

const mtls = (mode: string) => ({ mtls: { mode } });
const meshWide = (mode: string) => peerAuthentication('istio-system/default', mtls(mode));
const namespaceWide = (mode: string) => peerAuthentication('production/default', mtls(mode));
const onApi = (spec: object) => peerAuthentication(API, { ...selecting('api'), ...spec });

const CALLS = [
  ...fromEach([undefined], [`http://${HOST}/`]),
  ...fromEach([REPORT], ['http://api.production/', 'http://api.production:81/']),
  ...fromEach(
    [CRON],
    ['http://api.production/', 'http://api.production:81/', 'tcp://api.production:5432', 'http://web.production/', 'http://report.jobs/'],
  ),
];

function withModes(name: string, about: string, ...policies: Manifest[]): Scenario {
  return { name: `peer-${name}`, about, plain: [...EDGE, edgeRoutes([to(API)]), ...policies], calls: CALLS };
}

export const PEER_AUTHENTICATIONS: Scenario[] = [
  withModes('mesh-strict', 'STRICT for the mesh'),
  withModes('mesh-unset', 'No mode for the mesh', meshWide('UNSET')),
  withModes('mesh-disable', 'DISABLE for the mesh', meshWide('DISABLE')),
  withModes('namespace-permissive', 'A PERMISSIVE namespace in a STRICT mesh', namespaceWide('PERMISSIVE')),
  withModes(
    'namespace-strict',
    'A STRICT namespace in a PERMISSIVE mesh, which an UNSET workload inherits',
    meshWide('PERMISSIVE'),
    namespaceWide('STRICT'),
    onApi(mtls('UNSET')),
  ),
  withModes('workload-strict', 'A STRICT workload in a DISABLE namespace', namespaceWide('DISABLE'), onApi(mtls('STRICT'))),
  withModes(
    'workload-disable',
    'With DISABLE, no caller has a principal',
    onApi(mtls('DISABLE')),
    authorizationPolicy(API, {
      ...selecting('api'),
      rules: [{ from: [{ source: { principals: ['*'] } }] }, { to: [{ operation: { ports: ['9092'] } }] }],
    }),
  ),
  withModes(
    'port-permissive',
    "Modes for ports, which are the container's and not the Service's",
    onApi({ portLevelMtls: { 80: { mode: 'PERMISSIVE' }, 9092: { mode: 'PERMISSIVE' }, 9094: { mode: 'DISABLE' } } }),
  ),
  withModes(
    'port-strict',
    'A STRICT port and an UNSET one on a PERMISSIVE workload',
    onApi({ ...mtls('PERMISSIVE'), portLevelMtls: { 9090: { mode: 'STRICT' }, 9092: { mode: 'UNSET' } } }),
  ),
  withModes(
    'root-selector',
    'A policy with a selector in the root namespace',
    peerAuthentication('istio-system/api', { ...selecting('api'), ...mtls('PERMISSIVE') }),
  ),
];
