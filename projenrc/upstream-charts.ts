import { execFileSync } from 'child_process';
import * as fs from 'fs';
import * as path from 'path';
import { CACHE, download, sha256Of, Unavailable } from './upstream';

/** A folder of Helm charts in another project's repository, fixed by tag and digest. */
export interface UpstreamCharts {
  /** Its name below the folder that `KEELSON_CHARTS` names. */
  readonly folder: string;
  /** A gzipped tar archive of the repository. */
  readonly url: string;
  /** Where the charts lie in the archive. */
  readonly member: string;
  /** The `treeDigest` of the charts. GitHub does not promise that the bytes of an archive stay the same. */
  readonly digest: string;
}

const istio = (version: string, digest: string): UpstreamCharts => ({
  folder: `istio-${version}`,
  url: `https://github.com/istio/istio/archive/refs/tags/${version}.tar.gz`,
  member: `istio-${version}/manifests/charts`,
  digest,
});
const albController = (version: string, digest: string): UpstreamCharts => ({
  folder: `aws-load-balancer-controller-${version}`,
  url: `https://github.com/kubernetes-sigs/aws-load-balancer-controller/archive/refs/tags/v${version}.tar.gz`,
  member: `aws-load-balancer-controller-${version}/helm/aws-load-balancer-controller`,
  digest,
});
const externalDns = (version: string, digest: string): UpstreamCharts => ({
  folder: `external-dns-${version}`,
  url: `https://github.com/kubernetes-sigs/external-dns/archive/refs/tags/external-dns-helm-chart-${version}.tar.gz`,
  member: `external-dns-external-dns-helm-chart-${version}/charts/external-dns`,
  digest,
});

/** By folder name. */
export const CHARTS: Record<string, UpstreamCharts> = Object.fromEntries(
  [
    istio('1.24.2', '44dbff1c0f6d0b3b13d83612b02605de77d24e47b88b0715e2d2109104c76963'),
    istio('1.24.6', 'a1ede63fe538b4d59d4bf6afacda24147f78922e69e7e55731dc75acb253ef35'),
    istio('1.25.5', 'eb641e978f23f09d3f5232a86215a08e829af5cff714028f29113e65047777eb'),
    istio('1.26.8', 'beb2ee80530794d7040f9c97b22249afc00edf202a63b79541601fca432efbeb'),
    istio('1.27.9', '682e74808d399acb3094e48319c8ae368be8599a92a989cb4145a61afb4b8a11'),
    istio('1.28.10', 'ae5f6505cd7015f52ba980d8f832e578dfdb8df9b513809982b7ca3df8299dd0'),
    istio('1.29.6', '0be3e4bc622d484adf6fc9e9897ab824608e1ce9972473000657c419631872bb'),
    istio('1.30.3', 'fddea684977dfd22801695b81e4d7353cef2cd5d30081e69dd9856299e311c50'),
    albController('3.5.0', 'eb6cd4188db500837ab9b2d0f2e21198f190d440a648e5c6e12c3dfc5fc4f404'),
    externalDns('1.21.1', '9ad1e2b5854b5ed36f9a98a0dcb9f893c8f2f9f0336ccc108aff114f43280f2b'),
  ].map((charts) => [charts.folder, charts]),
);

/** The SHA-256 of a listing of every file's checksum and path, sorted by path, in the format of `sha256sum`. */
export function treeDigest(folder: string): string {
  const files = fs
    .readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((file) => fs.statSync(path.join(folder, file)).isFile());
  return sha256Of(
    files
      .sort()
      .map((file) => `${sha256Of(fs.readFileSync(path.join(folder, file)))}  ${file}\n`)
      .join(''),
  );
}

function verify(folder: string, upstream: UpstreamCharts, origin: string): void {
  const digest = treeDigest(folder);
  if (digest !== upstream.digest) throw new Error(`${origin} has digest ${digest}, not the pinned ${upstream.digest}`);
}

/** The local path of pinned charts: below `KEELSON_CHARTS` if that is set, else downloaded once. */
export async function chartFolder(upstream: UpstreamCharts, env: NodeJS.ProcessEnv = process.env, cache: string = CACHE): Promise<string> {
  const local = path.resolve(env.KEELSON_CHARTS || path.join(cache, 'charts'), upstream.folder);
  if (fs.existsSync(local)) {
    verify(local, upstream, local);
    return local;
  }
  if (env.KEELSON_CHARTS) throw new Unavailable(`KEELSON_CHARTS has no ${upstream.folder}`);

  const archive = await download(upstream.url, 'KEELSON_CHARTS', env);
  fs.mkdirSync(path.dirname(local), { recursive: true });
  const scratch = fs.mkdtempSync(`${local}.partial-`);
  try {
    execFileSync('tar', ['-xzf', '-', '-C', scratch, upstream.member], { input: archive, stdio: 'pipe' });
    verify(path.join(scratch, upstream.member), upstream, upstream.url);
    fs.renameSync(path.join(scratch, upstream.member), local);
  } finally {
    fs.rmSync(scratch, { recursive: true });
  }
  return local;
}
