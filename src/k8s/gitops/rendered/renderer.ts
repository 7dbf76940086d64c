import * as fs from 'fs';
import * as os from 'os';
import * as path from 'path';
import { Cache } from './cache';
import { verifiedDigest } from './chart-source';
import { Contents, contentsOf } from './contents';
import { Helm, TemplateInput, warningsIn } from './helm';
import { PreviewRender, renderPreview } from './preview-render';
import { Data, firstDifference } from '../../../common/objects';
import { readVerbatim } from '../../../common/text-file';
import { toYaml } from '../../../common/yaml';
import { parse } from '../../../common/yaml-reader';
import { Release } from '../../core/driver';
import type { ChartSource } from '../delivery';

/** All that is known about a rendered chart. It is cached whole, so that a warm cache gives the same findings as a cold one. */
export interface Render extends Contents {
  /** Where a second run of Helm differed from the first. */
  readonly differences: readonly string[];
  readonly helmWarnings: readonly string[];
  /** The version that a local chart says it has. */
  readonly localVersion?: string;
}

/** Renders a chart, or finds its render in the cache. */
export class Renderer {
  constructor(
    private readonly helm: Helm,
    private readonly cache: Cache,
  ) {}

  /** A new render is cached only by `keep`. Helm's version is no part of the key, since a warm cache must not need Helm. */
  public render(release: Release, source: ChartSource | undefined, input: TemplateInput): { render: Render; keep: () => void } {
    const origin = originOf(release, source);
    const file = this.cache.fileFor([origin, input], 'json');
    const cached = readEntry<Render>(file);
    if (cached) return { render: cached, keep: () => {} };

    const { chart, localVersion } = this.locate(release, source, origin);
    const first = this.helm.template(chart, input);
    const second = this.helm.template(chart, input);
    const contents = contentsOf(first.stdout, input.namespace);
    const render: Render = {
      ...contents,
      differences: first.stdout === second.stdout ? [] : differencesBetween(contents, contentsOf(second.stdout, input.namespace)),
      helmWarnings: warningsIn(first),
      localVersion,
    };
    return { render, keep: () => this.cache.write(file, formatEntry(render)) };
  }

  /** A render for the checks alone. It holds no secret, and so is cached at once. */
  public preview(release: Release, source: ChartSource | undefined, input: TemplateInput): PreviewRender {
    const origin = originOf(release, source);
    const file = this.cache.fileFor(['preview', origin, input], 'json');
    const cached = readEntry<PreviewRender>(file);
    if (cached) return cached;

    const { chart, localVersion } = this.locate(release, source, origin);
    const render = { ...renderPreview(this.helm, chart, input), localVersion };
    this.cache.write(file, formatEntry(render));
    return render;
  }

  private locate(release: Release, source: ChartSource | undefined, origin: unknown): { chart: string; localVersion?: string } {
    if (!source?.path) return { chart: this.download(release, source?.digest, this.cache.fileFor(origin, 'tgz')) };
    const { name, version } = this.helm.identityOf(source.path);
    if (name && name !== release.chart && !release.chartPath) {
      const remedy = release.localCopy ? 'correct localCopy' : "correct its path in the delivery's charts";
      throw new Error(`${source.path} holds the chart ${name}, not ${release.chart}; ${remedy}`);
    }
    return { chart: source.path, localVersion: version };
  }

  /** The archive is cached too, so that a change of values needs no network. */
  private download(release: Release, digest: string | undefined, archive: string): string {
    if (fs.existsSync(archive)) {
      verifiedDigest(archive, digest);
      return archive;
    }
    const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'keelson-chart-'));
    try {
      const pulled = this.helm.pull(release, folder);
      verifiedDigest(pulled, digest, `the archive from ${release.repository}`);
      this.cache.write(archive, fs.readFileSync(pulled));
      return archive;
    } finally {
      fs.rmSync(folder, { recursive: true, force: true });
    }
  }
}

/** What tells this chart from every other. */
function originOf({ repository, chart, version }: Release, source: ChartSource | undefined): unknown {
  return source?.path ? verifiedDigest(source.path, source.digest) : [repository, chart, version, source?.digest];
}

function differencesBetween(first: Contents, second: Contents): string[] {
  return [...first.manifests]
    .flatMap(([id, manifest]) => {
      const keys = firstDifference(manifest, second.manifests.get(id));
      return keys ? [`${keys.join('.') || 'the name'} of ${manifest.kind} ${manifest.metadata.name}`] : [];
    })
    .concat(second.manifests.size > first.manifests.size ? ['the number of objects'] : []);
}

/** The manifests are held as YAML, since JSON would round 64-bit integers. */
function formatEntry(render: Render | PreviewRender): string {
  return JSON.stringify({ ...render, manifests: Array.from(render.manifests, ([id, manifest]) => [id, toYaml(manifest)]) });
}

/** An entry that is missing or damaged is rendered anew. */
function readEntry<Entry>(file: string): Entry | undefined {
  try {
    const entry = JSON.parse(readVerbatim(file));
    return { ...entry, manifests: new Map(entry.manifests.map(([id, text]: string[]) => [id, parse(text, file)[0].value as Data])) };
  } catch {
    return undefined;
  }
}
