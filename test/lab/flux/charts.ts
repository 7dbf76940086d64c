import { once } from 'events';
import * as fs from 'fs';
import * as https from 'https';
import { AddressInfo } from 'net';
import * as path from 'path';
import { digestOf, loopbackCertificate, registryRoutes, Routes } from '../chart-server';
import { run } from '../programs';

/** A chart repository and an OCI registry on one loopback port. It runs in the test's thread, so synth cannot pull from it. */
export class ChartServer {
  address!: string;
  certificateFile!: string;

  private readonly entries: Record<string, object[]> = {};
  private readonly routes: Routes = { '/v2/': ['application/json', '{}'] };
  private server?: https.Server;

  constructor(private readonly folder: string) {}

  async start(): Promise<void> {
    const { key, cert, certificateFile } = loopbackCertificate(this.folder);
    this.certificateFile = certificateFile;
    this.writeIndex();
    this.server = https.createServer({ key, cert }, (request, response) => {
      const [type, body] = this.routes[request.url!] ?? ['text/plain', ''];
      response.writeHead(body ? 200 : 404, { 'content-type': type, 'content-length': Buffer.byteLength(body) }).end(body);
    });
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    this.address = `127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  stop(): void {
    this.server?.close().closeAllConnections();
  }

  add(chartFolder: string, version: string): void {
    const destination = fs.mkdtempSync(path.join(this.folder, 'archive-'));
    run('helm', ['package', chartFolder, `--version=${version}`, `--app-version=${version}`, `--destination=${destination}`]);
    const [file] = fs.readdirSync(destination);
    const archive = fs.readFileSync(path.join(destination, file));
    const metadata = { apiVersion: 'v2', name: path.basename(file, `-${version}.tgz`), version };
    if (this.routes[`/${file}`]) throw new Error(`${file} is served already; give the chart another name or version`);

    Object.assign(this.routes, { [`/${file}`]: ['application/gzip', archive] }, registryRoutes(metadata, archive));
    this.entries[metadata.name] ??= [];
    this.entries[metadata.name].push({ ...metadata, urls: [file], digest: digestOf(archive).replace('sha256:', '') });
    this.writeIndex();
  }

  private writeIndex(): void {
    this.routes['/index.yaml'] = ['text/yaml', JSON.stringify({ apiVersion: 'v1', entries: this.entries })];
  }
}
