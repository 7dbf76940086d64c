import { createHash } from 'crypto';
import { once } from 'events';
import * as fs from 'fs';
import * as path from 'path';
import { Worker } from 'worker_threads';
import { run } from './programs';
import { helmTemplate } from './render';

/** In a thread of its own, since synth blocks the test's while Helm runs. */
const SERVER = `
const { parentPort, workerData: { key, cert, routes } } = require('worker_threads');
const server = require('https').createServer({ key, cert }, (request, response) => {
  const [type, body] = routes[request.url] ?? ['text/plain', ''];
  response.writeHead(body ? 200 : 404, { 'content-type': type, 'content-length': Buffer.byteLength(body) }).end(body);
}).listen(0, '127.0.0.1', () => parentPort.postMessage(server.address().port));`;

export const digestOf = (content: string | Buffer) => `sha256:${createHash('sha256').update(content).digest('hex')}`;

/** Writes a chart of version 1.0.0, with these files, into a new folder below `parent`. */
export function writeChart(parent: string, name: string, files: Record<string, string>): string {
  for (const [file, content] of Object.entries({ 'Chart.yaml': `apiVersion: v2\nname: ${name}\nversion: 1.0.0\n`, ...files })) {
    fs.mkdirSync(path.dirname(path.join(parent, name, file)), { recursive: true });
    fs.writeFileSync(path.join(parent, name, file), content);
  }
  return path.join(parent, name);
}

/** A certificate for 127.0.0.1 that signs itself. */
export function loopbackCertificate(scratch: string): { key: string; cert: string; certificateFile: string } {
  const [{ key, cert }] = helmTemplate(
    writeChart(scratch, 'tls', {
      'templates/tls.yaml':
        '{{- $tls := genSelfSignedCert "lab" (list "127.0.0.1") nil 1 }}\nkind: Pair\nkey: {{ quote $tls.Key }}\ncert: {{ quote $tls.Cert }}',
    }),
    { releaseName: 'tls', namespace: 'default' },
  );
  const certificateFile = path.join(scratch, 'server.crt');
  fs.writeFileSync(certificateFile, cert);
  return { key, cert, certificateFile };
}

/** Media types and bodies, by the path of their URL. */
export type Routes = Record<string, [string, string | Buffer]>;

/** What an OCI registry serves for one chart of its repository `charts`. */
export function registryRoutes(metadata: { name: string; version: string }, archive: Buffer): Routes {
  const config = JSON.stringify(metadata);
  const describe = (kind: string, content: string | Buffer) => ({
    mediaType: `application/vnd.cncf.helm.${kind}`,
    digest: digestOf(content),
    size: content.length,
  });
  const mediaType = 'application/vnd.oci.image.manifest.v1+json';
  const manifest = JSON.stringify({
    schemaVersion: 2,
    mediaType,
    config: describe('config.v1+json', config),
    layers: [describe('chart.content.v1.tar+gzip', archive)],
  });
  const root = `/v2/charts/${metadata.name}`;
  return Object.fromEntries([
    ...[metadata.version, digestOf(manifest)].map((reference) => [`${root}/manifests/${reference}`, [mediaType, manifest]]),
    ...[config, archive].map((blob) => [`${root}/blobs/${digestOf(blob)}`, ['application/octet-stream', blob]]),
  ]);
}

/** Serves a chart from `writeChart` on loopback, both as `https://<address>` and as `oci://<address>/charts`. */
export async function serveChart(chart: string, scratch: string) {
  const name = path.basename(chart);
  run('helm', ['package', chart, `--destination=${scratch}`]);
  const archive = path.join(scratch, `${name}-1.0.0.tgz`);
  const { key, cert, certificateFile } = loopbackCertificate(scratch);
  const metadata = { apiVersion: 'v2', name, version: '1.0.0' };
  const bytes = fs.readFileSync(archive);
  const routes = {
    '/index.yaml': [
      'text/yaml',
      JSON.stringify({ apiVersion: 'v1', entries: { [name]: [{ ...metadata, urls: [path.basename(archive)] }] } }),
    ],
    [`/${path.basename(archive)}`]: ['application/gzip', bytes],
    ...registryRoutes(metadata, bytes),
  };
  const worker = new Worker(SERVER, { eval: true, workerData: { key, cert, routes } });
  const [port] = await once(worker, 'message');
  return { address: `127.0.0.1:${port}`, archive, digest: digestOf(bytes), certificateFile, stop: () => worker.terminate() };
}
