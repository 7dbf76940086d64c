// What the API server accepts in a container, and the node then cannot start.
import { nameOf } from './missing';
import { nearMatch } from '../../../common/near-match';
import { show } from '../../../common/problems';
import { hasPlaceholder } from '../../../manifest/placeholders';
import { parseQuantity } from '../../../manifest/quantity';
import { Reference } from '../../../manifest/resource';
import { Snapshot } from '../../../manifest/snapshot';
import { Volume } from '../../../manifest/types';
import { keysOf } from '../../../model/references';
import { mayBePatched } from '../../../model/sight';
import { containersOf } from '../../../model/workloads';
import { Rule } from '../../rule';
import { authoredWorkloads } from '../workloads/authored';

const REGISTRY = /(?:(?:[a-zA-Z0-9.-]+|\[[\da-fA-F:]+\])(?::\d+)?\/)?/;
const REPOSITORY = /[a-z0-9][a-z0-9._-]*(?:\/[a-z0-9][a-z0-9._-]*)*/;
const TAG_AND_DIGEST = /(?::\w[\w.-]{0,127})?(?:@[\w+.-]+:[\da-fA-F]{32,})?/;
const IMAGE = new RegExp(`^${REGISTRY.source}${REPOSITORY.source}${TAG_AND_DIGEST.source}$`);

/** What a build tool replaces before the manifest is applied, such as `ko://`, `{{ image }}`, `<image>` or `IMAGE_NAME`. */
const STAND_IN = /^ko:\/\/|[${<%]|^[A-Z_]+(:|$)/;

export const invalidImage: Rule = {
  id: 'invalid-image',
  severity: 'warning',
  summary: 'Each image is a name that a node can pull.',
  consequence: 'its pods would stay in InvalidImageName',
  *check(snapshot) {
    for (const { resource, pod } of authoredWorkloads(snapshot)) {
      for (const { image } of containersOf(pod)) {
        if (!image || IMAGE.test(image.trim()) || STAND_IN.test(image)) continue;
        yield {
          resource,
          doubt: mayBePatched(snapshot),
          problem: `has the image ${show(image.replace(/[^/@]*:[^/@]*@(?=.*\/)/, ''))}, which is not the name of an image`,
          remedy: 'write it as registry/repository:tag, with no scheme or login, and the repository in lower case',
        };
      }
    }
  },
};

/** No container runtime starts a process in less. */
const LEAST_MEMORY = 2 ** 20;

export const memoryWithoutUnit: Rule = {
  id: 'memory-without-unit',
  severity: 'warning',
  summary: 'No memory limit is below 1 MiB, as with the wrong unit in `128m` or none in `512`.',
  consequence: 'that container could never start',
  *check(snapshot) {
    for (const { resource, pod } of authoredWorkloads(snapshot)) {
      for (const { name, resources } of containersOf(pod)) {
        const limit = resources?.limits?.memory;
        const bytes = parseQuantity(limit);
        // Zero means that there is no limit.
        if (!bytes || bytes < 0 || bytes >= LEAST_MEMORY) continue;
        yield {
          resource,
          doubt: mayBePatched(snapshot),
          problem: `limits the memory of its container ${name} to ${limit}, which is ${bytes} bytes`,
          remedy: `write ${parseFloat(String(limit))}Mi, or Gi`,
        };
      }
    }
  },
};

interface Files {
  readonly reference: Reference;
  readonly keys: readonly string[];
}

/** The files of a volume that holds every key of one ConfigMap or Secret. */
function filesOf(snapshot: Snapshot, namespace: string | undefined, { configMap, secret }: Volume): Files | undefined {
  const source = configMap ?? secret;
  if (!source || source.items || source.optional) return undefined;
  const reference = { kind: configMap ? 'ConfigMap' : 'Secret', namespace, name: configMap?.name ?? secret?.secretName ?? '' };
  const keys = keysOf(snapshot, reference);
  return keys && !keys.some(hasPlaceholder) ? { reference, keys } : undefined;
}

export const subPathMissing: Rule = {
  id: 'sub-path-missing',
  severity: 'warning',
  summary: "A mount's `subPath` is a key of its ConfigMap or Secret.",
  consequence: 'an empty folder would be mounted in place of the file',
  *check(snapshot) {
    for (const { resource, pod, namespace } of authoredWorkloads(snapshot)) {
      for (const { name, subPath } of containersOf(pod).flatMap(({ volumeMounts = [] }) => volumeMounts)) {
        // `..data` is the volume's own link to all its files.
        const key = subPath?.replace(/^(\.\/|\.\.data\/?|\.$)/, '');
        if (!key || hasPlaceholder(key)) continue;
        const volume = pod.volumes?.find((one) => one.name === name);
        const files = volume && filesOf(snapshot, namespace, volume);
        if (!files || files.keys.includes(key)) continue;
        const near = nearMatch(key, files.keys);
        yield {
          resource,
          doubt: mayBePatched(snapshot),
          problem: `mounts the subPath ${subPath}, which the ${nameOf(files.reference)} does not have`,
          remedy: near ? `write ${near}` : 'add that key, or name one that it has',
        };
      }
    }
  },
};
