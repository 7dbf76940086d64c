import { createHash } from 'crypto';
import * as fs from 'fs';
import * as path from 'path';
import { matching, nonBlank, struct } from '../../../common/formats';
import { Problems } from '../../../common/problems';
import { exactVersion } from '../../../common/versions';
import { Release } from '../../core/driver';
import type { ChartSource } from '../delivery';

export function checkSources(problems: Problems, sources: readonly ChartSource[] | undefined): void {
  if (!problems.checkEach('charts', sources, struct)) return;
  sources?.forEach(({ chart, version, path: local, digest }, index) => {
    const at = `charts[${index}]`;
    problems.require(`${at}.chart`, chart, nonBlank);
    problems.check(`${at}.version`, version, exactVersion);
    problems.check(`${at}.path`, local, (value) => nonBlank(value) ?? notAChart(value));
    problems.check(`${at}.digest`, digest, matching(/^sha256:[0-9a-f]{64}$/, '"sha256:" and 64 lower-case hex digits'));
    if (local == null && digest == null) problems.add(`${at} says nothing about its chart; give it a path, a digest or both`);
    const first = sources.findIndex((other) => other.chart === chart && (other.version ?? '') === (version ?? ''));
    if (first < index) problems.add(`${at} is for the same chart and version as charts[${first}]; remove one`);
  });
}

export function notAChart(local: string): string | undefined {
  const entry = fs.statSync(local, { throwIfNoEntry: false });
  if (!entry) return `does not exist, seen from ${process.cwd()}; give a chart's folder or .tgz archive`;
  return entry.isFile() || fs.existsSync(path.join(local, 'Chart.yaml'))
    ? undefined
    : "has no Chart.yaml; give a chart's folder or .tgz archive";
}

/** The source for a release's very version, else the one for every version of its chart. The release's own local copy wins. */
export function sourceFor(sources: readonly ChartSource[], { chart, version, chartPath, localCopy }: Release): ChartSource | undefined {
  if (chartPath) return { chart, path: localCopy ?? checkedOut(chartPath) };
  const ofChart = sources.filter((source) => source.chart === chart);
  const listed = ofChart.find((source) => source.version === version) ?? ofChart.find((source) => source.version == null);
  return localCopy ? { ...listed, chart, path: localCopy } : listed;
}

/** A folder of the GitOps repository, if the program runs in a checkout of that repository. */
function checkedOut(chartPath: string): string {
  for (let folder = process.cwd(); ; folder = path.dirname(folder)) {
    const chart = path.join(folder, chartPath);
    if (fs.existsSync(path.join(chart, 'Chart.yaml'))) return chart;
    if (fs.existsSync(path.join(folder, '.git')) || folder === path.dirname(folder)) break;
  }
  throw new Error(
    `there is no ${chartPath}/Chart.yaml in ${process.cwd()} or above it; correct chartPath, or set localCopy to the chart's folder on this machine`,
  );
}

export function sha256(content: string | Buffer): string {
  return createHash('sha256').update(content).digest('hex');
}

/** The digest of an archive's bytes, or of a folder's files and their names. It must be the pinned one, if there is one. */
export function verifiedDigest(chart: string, pinned: string | undefined, description: string = chart): string {
  const digest = `sha256:${sha256(fs.statSync(chart).isFile() ? fs.readFileSync(chart) : listing(chart, '').join(''))}`;
  if (pinned && digest !== pinned) {
    throw new Error(`${description} has the digest ${digest}, not ${pinned}; find out why it changed before you pin the new one`);
  }
  return digest;
}

/** Follows links, as Helm does. */
function listing(root: string, folder: string): string[] {
  return fs
    .readdirSync(path.join(root, folder))
    .filter((name) => name !== '.git')
    .sort()
    .flatMap((name) => {
      const file = path.posix.join(folder, name);
      const location = path.join(root, file);
      return fs.statSync(location).isDirectory() ? listing(root, file) : [`${sha256(fs.readFileSync(location))}  ${file}\n`];
    });
}
