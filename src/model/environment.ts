// What a workload's containers are told, as far as the manifests show it: variables, command lines and mounted ConfigMaps.
import { derived } from './derived';
import { containersOf, declaredWorkloads, Workload } from './workloads';
import { qualifiedName, Resource, ResourceOf } from '../manifest/resource';
import { Snapshot } from '../manifest/snapshot';
import { Container, PodSpec } from '../manifest/types';

/** Stands in a text for a part that the manifests do not tell. */
export const UNKNOWN = '\uFFFD';

/** A ConfigMap that more workloads read whole is a directory, which says nothing of what any one of them uses. */
const MAX_READERS = 10;
/** Variables that repeat each other can double in length at each step. */
const MAX_EXPANDED_LENGTH = 4096;

/** `$(NAME)`, `$NAME`, `${NAME}`, and `${NAME:-default}` as a shell or Spring writes it. */
const REFERENCE = /\$\(([\w.-]+)\)|\$([A-Za-z_]\w*)|\$\{([\w.-]+)(?::[-=]?([^${}]*))?\}/g;
const OTHER_PLACEHOLDER = /\$\{[^${}\n]*\}|\{\{[^{}\n]*\}\}|<path:[^<>\n]*>/g;

export interface Setting {
  readonly type: 'variable' | 'command' | 'file';
  /** Of the variable, of the container whose command it is, or of the file's key. */
  readonly name: string;
  /** With the variables that it refers to filled in. */
  readonly value: string;
  /** The ConfigMap that holds the value. */
  readonly configMap?: Resource;
  /** For one that came with a whole file or ConfigMap, which other workloads may share: its key there. */
  readonly bulkKey?: string;
}

interface Environment {
  readonly variables: Map<string, Setting>;
  /** False if there may be more variables, as from a Secret. */
  readonly isComplete: boolean;
}

/** No value of a Secret is among them. */
export function settingsOf(snapshot: Snapshot, workload: Workload, container: Container): Setting[] {
  const { env, envFrom, command, args, volumeMounts } = container;
  if (!env && !envFrom && !command && !args && !volumeMounts) return [];

  const environment = environmentOf(snapshot, workload.namespace, container);
  const texts = [...commandOf(container), ...filesOf(snapshot, workload, container)];
  return [...environment.variables.values(), ...texts.map((text) => ({ ...text, value: expand(text.value, environment) }))];
}

/** Of two with one name the later counts, and `env` comes after `envFrom`. */
function environmentOf(snapshot: Snapshot, namespace: string, { env = [], envFrom = [] }: Container): Environment {
  const variables = new Map<string, Setting>();
  let isComplete = true;
  for (const { configMapRef, prefix = '' } of envFrom) {
    const configMap = ownConfigMap(snapshot, namespace, configMapRef?.name);
    if (!configMap) isComplete = false;
    for (const [bulkKey, value] of Object.entries(configMap?.spec.data ?? {})) {
      const name = prefix + bulkKey;
      variables.set(name, { type: 'variable', name, value: withoutPlaceholders(value), configMap, bulkKey });
    }
  }

  const environment = { variables, isComplete };
  for (const { name = '', value = '', valueFrom } of env) {
    const { name: source, key = '' } = valueFrom?.configMapKeyRef ?? {};
    const configMap = snapshot.get('ConfigMap', namespace, source);
    let known: unknown = configMap?.spec.data?.[key];
    if (!valueFrom) known = value;
    if (valueFrom?.fieldRef?.fieldPath === 'metadata.namespace' && namespace) known = namespace;
    variables.set(name, { type: 'variable', name, value: typeof known === 'string' ? expand(known, environment) : UNKNOWN, configMap });
  }
  return environment;
}

function expand(text: string, { variables, isComplete }: Environment): string {
  const expanded = text.replace(REFERENCE, (_, inParentheses?: string, bare?: string, inBraces?: string, fallback?: string) => {
    const value = variables.get(inParentheses ?? bare ?? inBraces!)?.value ?? (isComplete ? fallback : undefined);
    return value === undefined || value.length > MAX_EXPANDED_LENGTH ? UNKNOWN : value;
  });
  return withoutPlaceholders(expanded);
}

function withoutPlaceholders(text: string): string {
  return text.replace(OTHER_PLACEHOLDER, UNKNOWN).replace(REFERENCE, UNKNOWN);
}

/** The script of `sh -c` starts a line of its own, as it would in a file. */
function commandOf({ name = '', command = [], args = [] }: Container): Setting[] {
  const words = [...command, ...args].map((word) => (/^-[a-z]*c[a-z]{0,2}$/.test(word) ? `${word}\n` : word));
  return words.length > 0 ? [{ type: 'command', name, value: words.join(' ') }] : [];
}

type Volume = NonNullable<PodSpec['volumes']>[number];

function configMapsIn({ configMap, projected }: Volume): NonNullable<Volume['configMap']>[] {
  return configMap ? [configMap] : (projected?.sources ?? []).flatMap((source) => source.configMap ?? []);
}

function* filesOf(snapshot: Snapshot, { pod, namespace }: Workload, { volumeMounts = [] }: Container): Iterable<Setting> {
  for (const { name, subPath } of volumeMounts) {
    for (const source of (pod.volumes ?? []).filter((volume) => volume.name === name).flatMap(configMapsIn)) {
      const configMap = ownConfigMap(snapshot, namespace, source.name);
      const data = configMap?.spec.data ?? {};
      const items = source.items?.length ? source.items : Object.keys(data).map((key) => ({ key, path: key }));
      for (const { key = '', path = '' } of items) {
        const isMounted = !subPath || path === subPath || path.startsWith(`${subPath}/`);
        if (isMounted && typeof data[key] === 'string') yield { type: 'file', name: key, value: data[key], configMap, bulkKey: key };
      }
    }
  }
}

/** A declared ConfigMap that is no directory. */
function ownConfigMap(snapshot: Snapshot, namespace: string, name: string | undefined): ResourceOf<'ConfigMap'> | undefined {
  const configMap = snapshot.get('ConfigMap', namespace, name);
  if (!configMap) return undefined;
  return (bulkReaders(snapshot).get(qualifiedName(configMap)) ?? 0) > MAX_READERS ? undefined : configMap;
}

const bulkReaders = derived((snapshot): ReadonlyMap<string, number> => {
  const counts = new Map<string, number>();
  for (const { pod, namespace } of declaredWorkloads(snapshot)) {
    const asVariables = containersOf(pod).flatMap(({ envFrom = [] }) => envFrom.flatMap(({ configMapRef }) => configMapRef ?? []));
    const asFiles = (pod.volumes ?? []).flatMap(configMapsIn).filter(({ items }) => !items?.length);
    for (const key of new Set([...asVariables, ...asFiles].map(({ name }) => `${namespace}/${name}`))) {
      counts.set(key, (counts.get(key) ?? 0) + 1);
    }
  }
  return counts;
});
