// What a kubelet gives a container: its environment, its arguments and the files of its volumes.
import * as fs from 'fs';
import * as path from 'path';
import { ApiError, Manifest, ref } from '../../api';
import { Cluster } from '../../cluster';

type Files = Record<string, string>;

/** A field of the downward API, such as `metadata.name` or `metadata.labels['app']`. */
function fieldOf(pod: Manifest, fieldPath: string): string {
  const [, dotted, key] = /^([\w.]+)(?:\['(.*)'\])?$/.exec(fieldPath)!;
  const value = dotted.split('.').reduce((parent: any, name) => parent?.[name], pod);
  if (key) return value?.[key] ?? '';
  if (typeof value !== 'object') return value ?? '';
  return Object.entries(value)
    .map(([name, text]) => `${name}=${JSON.stringify(text)}`)
    .join('\n');
}

export function expand(text: string, env: Record<string, string>): string {
  return text.replace(/\$\((\w+)\)/g, (whole, name) => env[name] ?? whole);
}

/** Variables that tell a container its resource limits are left out, as the lab sets none. */
export function environmentOf(pod: Manifest, container: any): Record<string, string> {
  const env: Record<string, string> = {};
  for (const { name, value = '', valueFrom } of container.env ?? []) {
    if (!valueFrom) env[name] = expand(value, env);
    else if (valueFrom.fieldRef) env[name] = fieldOf(pod, valueFrom.fieldRef.fieldPath);
  }
  return env;
}

async function configMapFiles(cluster: Cluster, pod: Manifest, { name, optional }: any): Promise<Files> {
  const read = () =>
    cluster.api.get(ref('v1', 'ConfigMap', name, pod.metadata.namespace)).catch((error) => {
      if (error instanceof ApiError && error.status === 404) return undefined;
      throw error;
    });
  const configMap = optional ? await read() : await cluster.waitUntil(`the ConfigMap ${name} exists`, read);
  return configMap?.data ?? {};
}

async function tokenFiles(cluster: Cluster, { metadata, spec }: Manifest, source: any): Promise<Files> {
  const account = await cluster.api.pathOf(ref('v1', 'ServiceAccount', spec.serviceAccountName, metadata.namespace));
  const { status } = await cluster.api.request('POST', `${account}/token`, {
    spec: {
      audiences: source.audience ? [source.audience] : [],
      boundObjectRef: { apiVersion: 'v1', kind: 'Pod', name: metadata.name, uid: metadata.uid },
    },
  });
  return { [source.path]: status.token };
}

/** The files of a volume, or of one source of a projected volume. Any other kind, such as Istio's optional Secrets, is empty. */
async function filesOf(cluster: Cluster, pod: Manifest, volume: any): Promise<Files> {
  if (volume.configMap) return configMapFiles(cluster, pod, volume.configMap);
  if (volume.serviceAccountToken) return tokenFiles(cluster, pod, volume.serviceAccountToken);
  if (volume.downwardAPI) {
    return Object.fromEntries(volume.downwardAPI.items.map((item: any) => [item.path, fieldOf(pod, item.fieldRef.fieldPath)]));
  }
  const files: Files = {};
  for (const source of volume.projected?.sources ?? []) Object.assign(files, await filesOf(cluster, pod, source));
  return files;
}

/** Writes each of a container's mounts below `root`. */
export async function writeMounts(cluster: Cluster, pod: Manifest, container: any, root: string): Promise<void> {
  for (const { name, mountPath } of container.volumeMounts) {
    const folder = path.join(root, mountPath);
    fs.mkdirSync(folder, { recursive: true });
    const volume = pod.spec.volumes.find((candidate: any) => candidate.name === name);
    const files = await filesOf(cluster, pod, volume);
    for (const [file, content] of Object.entries(files)) fs.writeFileSync(path.join(folder, file), content);
  }
}
