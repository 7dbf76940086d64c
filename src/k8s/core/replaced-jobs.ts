// Marks each Job that is to be replaced when it changes.
import { createHash } from 'crypto';
import { ApiObject } from 'cdk8s';
import { IConstruct } from 'constructs';
import { AppFinding, contextOf } from './context';
import { previewedObjects } from './previews';
import { RenderedObject, Rendering } from './render';
import { addToolAnnotations, renderable, stampEachRender } from './stamping';
import { findingAt } from './warnings';
import { Data } from '../../common/objects';
import { kindOf } from '../../manifest/kinds';
import { JOB_CHECKSUM, REPLACED_BY_FLUX } from '../../manifest/replacement';
import { describe } from '../../manifest/resource';

const NO_JOB =
  'Replacing.onJobChange finds no Job here, and cannot reach into a release that Flux or Argo CD installs; ' +
  'give it the construct that holds the Jobs, or remove it';

/** Changes the rendered manifests, and returns what it could not cover. */
export function markReplacedJobs(root: IConstruct, rendering: Rendering): AppFinding[] {
  const { replacementScopes, replacedJobs } = contextOf(root);
  if (replacementScopes.size === 0) return [];
  const idle = new Set(replacementScopes);
  const scopesAround = (object: IConstruct): IConstruct[] => object.node.scopes.filter((scope) => replacementScopes.has(scope));

  for (const object of rendering.objects.filter((one) => kindOf(one) === 'Job.batch' && scopesAround(one).length > 0)) {
    for (const scope of scopesAround(object)) idle.delete(scope);
    const job = renderable(rendering, object);
    if (!job) continue;
    if (!replacedJobs.has(object)) stampEachRender(object, (manifest) => mark(object, manifest));
    replacedJobs.add(object);
    mark(object, job.manifest);
  }

  const findings: AppFinding[] = [];
  for (const job of jobsOfReleases(root).filter(({ object }) => scopesAround(object).length > 0)) {
    for (const scope of scopesAround(job.object)) idle.delete(scope);
    const message = `${describe(job)} is in a release that is installed in the cluster, where Replacing.onJobChange cannot reach it; make it a Helm hook, move it out of the chart, or acknowledge this`;
    findings.push(findingAt(job.object, 'replacement-not-covered', message));
  }
  return [...findings, ...Array.from(idle, (scope) => findingAt(scope, 'replacement-not-covered', NO_JOB))];
}

/** Of the charts that are rendered for the checks. A hook is made anew for each upgrade. */
function jobsOfReleases(root: IConstruct): RenderedObject[] {
  const jobs = previewedObjects(root).ofKind('Job.batch') as readonly unknown[] as RenderedObject[];
  return jobs.filter(({ annotations }) => !annotations['helm.sh/hook']);
}

function mark(object: ApiObject, manifest: Data): void {
  addToolAnnotations(manifest, contextOf(object).cluster?.driver.replacementAnnotations ?? REPLACED_BY_FLUX);
  // Argo CD compares as if it applied server-side, and so would not notice a field that was removed from a Job that it did not apply so.
  const checksum = createHash('sha256').update(JSON.stringify(manifest.spec ?? {}));
  manifest.metadata.annotations[JOB_CHECKSUM] = checksum.digest('hex');
}
