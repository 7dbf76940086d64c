import { execFileSync } from 'child_process';
import * as fs from 'fs';
import * as os from 'os';
import * as path from 'path';

export function certificateFile(name: string): string {
  return path.join(os.tmpdir(), `${name}.crt`);
}

/** Signs a certificate for some hosts with its own key, and leaves it in `certificateFile(name)` for clients to trust. */
export function selfSigned(name: string, hosts: readonly string[]): { key: Buffer; cert: Buffer } {
  const keyFile = path.join(os.tmpdir(), `${name}.key`);
  const subject = ['-subj', `/CN=${hosts[0]}`, '-addext', `subjectAltName=${hosts.map((host) => `DNS:${host}`).join(',')}`];
  const files = ['-keyout', keyFile, '-out', certificateFile(name)];
  execFileSync('openssl', ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', ...files, ...subject], { stdio: 'pipe' });
  return { key: fs.readFileSync(keyFile), cert: fs.readFileSync(certificateFile(name)) };
}
