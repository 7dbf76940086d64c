import { hookProblem, isTestHook, withoutHookAnnotations } from './hooks';
import { Data, firstDifference, isPlainObject } from '../../../common/objects';
import { parse } from '../../../common/yaml-reader';
import { admit } from '../../../manifest/admit';
import { Origin, originText } from '../../../manifest/origin';
import { Resource } from '../../../manifest/resource';

/** What one run of `helm template` holds. */
export interface Contents {
  /** By construct id. */
  readonly manifests: ReadonlyMap<string, Data>;
  /** The hooks that were left out, each with its name and the reason. */
  readonly refusedHooks: readonly string[];
}

/** Reads the output of `helm template` for a release in this namespace. */
export function contentsOf(output: string, namespace: string): Contents {
  const manifests = new Map<string, Data>();
  const refusedHooks: string[] = [];

  for (const resource of resourcesIn(output, namespace)) {
    const { kind, manifest: given, origin } = resource;
    const { name, generateName } = given.metadata;
    const problem = hookProblem(given);
    if (problem) {
      refusedHooks.push(`${given.kind} ${name ?? generateName} ${problem}`);
      continue;
    }
    if (typeof name !== 'string' || !name) {
      throw new Error(
        `${originText(origin)}: the ${given.kind} has no metadata.name that is text, so it cannot be applied; mend the chart`,
      );
    }

    const manifest = withoutHookAnnotations(given);
    const isElsewhere = (resource.namespace ?? namespace) !== namespace;
    const id = `${kind}:${name}${isElsewhere ? `@${resource.namespace}` : ''}`;
    if (manifests.has(id) && firstDifference(manifests.get(id), manifest)) {
      throw new Error(`${originText(origin)}: ${given.kind} ${name} is rendered twice, with different content; turn one off in the values`);
    }
    manifests.set(id, manifest);
  }
  return { manifests, refusedHooks };
}

/** All but the chart's tests. */
export function resourcesIn(output: string, namespace: string): Resource[] {
  const found = templatesIn(output).flatMap(([file, text]) =>
    parse(text, file).flatMap(({ value, line }) => objectsIn(value, { file, line })),
  );
  // A kind of unknown scope gets the namespace, which the API server ignores if the kind has none.
  const resources = admit(found.map((object) => ({ ...object, defaultNamespace: namespace, assumedScope: 'Namespaced' })));
  return resources.filter(({ manifest }) => !isTestHook(manifest));
}

/** Splits at the comments that Helm writes, so that an error names a template and a line of its output. */
function templatesIn(output: string): [file: string, text: string][] {
  const parts = ['helm template', ...output.split(/^---\r?\n# Source: (.*)\r?\n/m)];
  return Array.from({ length: parts.length / 2 }, (_, index) => [parts[2 * index], parts[2 * index + 1]]);
}

function objectsIn(value: unknown, origin: Origin): { manifest: Data; origin: Origin }[] {
  if (!isPlainObject(value) || typeof value.apiVersion !== 'string' || typeof value.kind !== 'string') {
    throw new Error(`${originText(origin)}: the document has no apiVersion and kind, so it is not a Kubernetes object; mend the chart`);
  }
  if (value.kind === 'List' || (value.kind.endsWith('List') && Array.isArray(value.items))) {
    return [value.items ?? []].flat().flatMap((item) => objectsIn(item, origin));
  }
  return [{ manifest: { ...value, metadata: isPlainObject(value.metadata) ? value.metadata : {} }, origin }];
}
