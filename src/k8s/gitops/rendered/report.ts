import { Construct } from 'constructs';
import { Render } from './renderer';
import { Data } from '../../../common/objects';
import { Release } from '../../core/driver';
import { warn } from '../../core/warnings';

/** Reports what rendering a chart showed, apart from what a patch could still mend. */
export function reportRender(scope: Construct, release: Release, render: Render): void {
  const { differences, refusedHooks, helmWarnings, localVersion } = render;
  if (differences.length > 0) {
    const places = differences.slice(0, 3).join(', ') + (differences.length > 3 ? ` and ${differences.length - 3} more` : '');
    warn(
      scope,
      'chart-not-deterministic',
      `two renders of ${release.chart} differ in ${places}, so each synth without the cache would change the cluster; ` +
        'fix what the chart generates with a value, or acknowledge this',
    );
  }
  for (const hook of refusedHooks) {
    warn(scope, 'chart-hook-refused', `${hook}; turn it off in the values, or acknowledge this to install the chart without it`);
  }
  for (const line of helmWarnings) warn(scope, 'helm-warning', `helm template says: ${line}`);
  const mismatch = versionMismatch(release, localVersion);
  if (mismatch) warn(scope, 'chart-version-differs', mismatch);

  // A server-side apply leaves alone whatever the manifest does not set, so only the other fields are a limit.
  for (const { kind, name, paths } of release.ignoreDrift) {
    for (const manifest of render.manifests.values()) {
      const matches = manifest.kind === kind && (name ?? manifest.metadata.name) === manifest.metadata.name;
      const set = matches ? paths.filter((pointer) => sets(manifest, pointer)) : [];
      if (set.length === 0) continue;
      warn(
        scope,
        'prop-not-honoured',
        `ignoreDrift cannot be honoured for ${set.join(', ')} of ${kind} ${manifest.metadata.name}: each apply puts back what the chart sets; ` +
          'have the chart leave it out, or remove it with a patch and acknowledge this',
      );
    }
  }
}

export function versionMismatch({ chart, version, chartPath }: Release, localVersion: string | undefined): string | undefined {
  if (chartPath || !localVersion || localVersion.replace(/^v/, '') === version.replace(/^v/, '')) return undefined;
  return `the local copy of ${chart} has the version ${localVersion}, not ${version}; update one of them`;
}

/** How messages name a release's chart. */
export function chartLabel({ chart, version, chartPath }: Release): string {
  return chartPath ?? `${chart} ${version}`;
}

function sets(manifest: Data, pointer: string): boolean {
  return (
    pointer
      .split('/')
      .slice(1)
      .reduce((value, key) => value?.[key.replaceAll('~1', '/').replaceAll('~0', '~')], manifest) != null
  );
}
