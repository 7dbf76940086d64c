// Istio's own build of Envoy has filters that upstream Envoy lacks. These changes let the mesh do without them.
import { Manifest } from '../../api';
import { meshFile } from '../programs';

/** istiod's HelmRelease, with telemetry and Istio's own filters turned off. */
export function forUpstreamEnvoy(release: Manifest): Manifest {
  const { values } = release.spec;
  const defaultConfig = { ...values.meshConfig?.defaultConfig, binaryPath: meshFile('envoy'), concurrency: 1 };
  const changes = {
    telemetry: { enabled: false },
    env: { ...values.env, PILOT_ENABLE_METADATA_EXCHANGE: 'false', PILOT_ENABLE_ALPN_FILTER: 'false' },
    meshConfig: { ...values.meshConfig, defaultConfig },
  };
  return { ...release, spec: { ...release.spec, values: { ...values, ...changes } } };
}

/**
 * Does the work of Istio's ALPN filter, which tells the receiving sidecar that a connection carries HTTP. Without it, a sidecar
 * would treat a Service port that names no protocol as TCP.
 */
export function alpnFilter(rootNamespace: string): Manifest {
  const value = {
    name: 'lab.alpn',
    typed_config: {
      '@type': 'type.googleapis.com/envoy.extensions.filters.http.set_filter_state.v3.Config',
      on_request_headers: [
        {
          object_key: 'envoy.network.application_protocols',
          format_string: { text_format_source: { inline_string: 'istio-http/1.1,istio' } },
        },
      ],
    },
  };
  const configPatches = ['GATEWAY', 'SIDECAR_OUTBOUND'].map((context) => ({
    applyTo: 'HTTP_FILTER',
    match: { context },
    patch: { operation: 'INSERT_FIRST', value },
  }));
  return {
    apiVersion: 'networking.istio.io/v1alpha3',
    kind: 'EnvoyFilter',
    metadata: { name: 'lab-alpn', namespace: rootNamespace },
    spec: { configPatches },
  };
}
