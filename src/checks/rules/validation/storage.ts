// A pod's volumes, and claims.
import { all, atMostOne, between, choice, each, exactlyOne, fields, filled, is, needs, unique } from './checks';
import { fieldOfVolume, resourceOfVolume } from './downward-api';
import { Check, Inspection } from './inspection';
import { annotations, labels, selector } from './metadata';
import { absolutePath, label, positiveQuantity, quantity, relativePath, subdomain, withoutBacksteps } from './values';
import * as k8s from '../../../manifest/types';

function soleAccessMode(modes: readonly string[], at: Inspection): void {
  if (modes.includes('ReadWriteOncePod') && new Set(modes).size > 1) {
    at.refuse(`has ReadWriteOncePod beside another mode in ${at.field}`, 'keep only one');
  }
}

const accessModes: Check<readonly string[]> = each(
  filled(choice('ReadWriteOnce', 'ReadOnlyMany', 'ReadWriteMany', 'ReadWriteOncePod')),
  soleAccessMode,
);
const volumeMode: Check<string> = filled(choice('Filesystem', 'Block'));

export const claim: Check<k8s.PersistentVolumeClaimSpec> = fields(
  {
    accessModes,
    selector,
    resources: fields({ requests: fields({ storage: positiveQuantity }) }),
    storageClassName: subdomain,
    volumeMode,
    dataSource: needs('kind', 'name'),
    dataSourceRef: needs('kind', 'name'),
  },
  needs('accessModes'),
  ({ resources }, at) => {
    if (resources?.requests?.storage !== undefined) return;
    at.miss(`has no ${at.fieldBelow('resources.requests.storage')}`, 'ask for a size such as 10Gi', at.written('resources'));
  },
);

const BESIDE_SOURCE = new Set(
  'accessModes capacity claimRef mountOptions nodeAffinity persistentVolumeReclaimPolicy storageClassName volumeMode'.split(' '),
);

export const persistentVolume: Check<k8s.PersistentVolumeSpec> = fields(
  {
    accessModes,
    capacity: fields({ storage: positiveQuantity }, needs('storage')),
    persistentVolumeReclaimPolicy: choice('Retain', 'Delete', 'Recycle'),
    storageClassName: subdomain,
    volumeMode,
    csi: needs('driver', 'volumeHandle'),
    nfs: fields({ path: absolutePath }, needs('server', 'path')),
  },
  needs('accessModes', 'capacity'),
  (spec, at) => {
    if (Object.keys(spec).every((field) => BESIDE_SOURCE.has(field))) at.miss('has no source', 'add one such as spec.csi', at.written());
  },
);

export const storageClass: Check<k8s.StorageClass> = fields(
  { reclaimPolicy: choice('Delete', 'Retain'), volumeBindingMode: filled(choice('Immediate', 'WaitForFirstConsumer')) },
  needs('provisioner'),
);

const fileMode = is((mode) =>
  mode >= 0 && mode <= 0o777 ? undefined : 'is not a file mode; use 0 to 511, which is 0777 in octal, such as 420 for 0644',
);

const filePath: Check<string> = all(
  relativePath,
  is((path) => (/^\.\.[^/]/.test(path) ? 'starts with ".."; rename the file' : undefined)),
);

const items: Check<readonly k8s.KeyToPath[]> = each(fields({ path: filePath, mode: fileMode }, needs('key', 'path')));

const podFiles: Check<readonly k8s.DownwardAPIVolumeFile[]> = each(
  fields(
    { path: filePath, mode: fileMode, fieldRef: fieldOfVolume, resourceFieldRef: resourceOfVolume },
    needs('path'),
    exactlyOne('fieldRef', 'resourceFieldRef'),
  ),
);

const projection: Check<k8s.VolumeProjection> = fields(
  {
    secret: fields({ items }, needs('name')),
    configMap: fields({ items }, needs('name')),
    downwardAPI: fields({ items: podFiles }),
    serviceAccountToken: fields({ path: filePath, expirationSeconds: between(600, 2 ** 32) }, needs('path')),
  },
  atMostOne('secret', 'configMap', 'downwardAPI', 'serviceAccountToken'),
);

const uniquePaths: Check<readonly { readonly path?: string }[]> = unique('path', ({ path }) => path);

function pathsDiffer(sources: readonly k8s.VolumeProjection[], at: Inspection): void {
  const files = sources.flatMap(({ secret, configMap, downwardAPI }) => [
    ...(secret?.items ?? []),
    ...(configMap?.items ?? []),
    ...(downwardAPI?.items ?? []),
  ]);
  uniquePaths(files, at);
}

function oneSource(volume: k8s.Volume, at: Inspection): void {
  const sources = Object.keys(volume).filter((field) => field !== 'name');
  if (sources.length > 1) at.miss(`sets ${sources.join(' and ')} together at ${at.field}`, 'give a volume only one source');
}

const volume: Check<k8s.Volume> = fields(
  {
    name: label,
    configMap: fields({ items, defaultMode: fileMode }, needs('name')),
    secret: fields({ items, defaultMode: fileMode }, needs('secretName')),
    downwardAPI: fields({ items: podFiles, defaultMode: fileMode }),
    projected: fields({ sources: each(projection, pathsDiffer), defaultMode: fileMode }),
    emptyDir: fields({ sizeLimit: quantity }),
    hostPath: fields(
      {
        path: withoutBacksteps,
        type: choice('DirectoryOrCreate', 'Directory', 'FileOrCreate', 'File', 'Socket', 'CharDevice', 'BlockDevice'),
      },
      needs('path'),
    ),
    persistentVolumeClaim: needs('claimName'),
    nfs: fields({ path: absolutePath }, needs('server', 'path')),
    csi: needs('driver'),
    ephemeral: fields(
      { volumeClaimTemplate: fields({ metadata: fields({ labels, annotations }), spec: claim }, needs('spec')) },
      needs('volumeClaimTemplate'),
    ),
  },
  needs('name'),
  oneSource,
);

export const volumes: Check<readonly k8s.Volume[]> = each(
  volume,
  unique('name', ({ name }) => name),
);
