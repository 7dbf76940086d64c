import { execFileSync } from 'child_process';
import { generateKeyPairSync, KeyObject, sign } from 'crypto';
import { once } from 'events';
import * as fs from 'fs';
import * as https from 'https';
import * as os from 'os';
import * as path from 'path';
import { NODE_ADDRESS } from './network';
import { Claims } from '../../../recordings/mesh';

export const ISSUER_HOST = 'login.lab.test';

/** Signs tokens, and serves its public key to istiod at `/keys` and by OpenID discovery below any path. */
export class Issuer {
  static async start(): Promise<Issuer> {
    const [keyFile, certificateFile] = ['issuer.key', 'issuer.crt'].map((name) => path.join(os.tmpdir(), name));
    const subject = ['-subj', `/CN=${ISSUER_HOST}`, '-addext', `subjectAltName=DNS:${ISSUER_HOST}`];
    execFileSync('openssl', ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-keyout', keyFile, '-out', certificateFile, ...subject], {
      stdio: 'pipe',
    });
    const { publicKey, privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
    const keys = { keys: [publicKey.export({ format: 'jwk' })] };
    const discovery = { jwks_uri: `https://${ISSUER_HOST}/keys` };
    const server = https.createServer({ key: fs.readFileSync(keyFile), cert: fs.readFileSync(certificateFile) }, ({ url }, response) => {
      response.end(JSON.stringify(url === '/keys' ? keys : discovery));
    });
    await once(server.listen(443, NODE_ADDRESS), 'listening');
    return new Issuer(certificateFile, privateKey);
  }

  private constructor(
    readonly certificateFile: string,
    private readonly signingKey: KeyObject,
  ) {}

  tokenFor({ issuer, subject, audiences }: Claims): string {
    const payload = { iss: issuer, sub: subject, aud: audiences, exp: Math.floor(Date.now() / 1000) + 3600 };
    const signed = [{ alg: 'RS256', typ: 'JWT' }, payload].map((part) => Buffer.from(JSON.stringify(part)).toString('base64url')).join('.');
    return `${signed}.${sign('sha256', Buffer.from(signed), this.signingKey).toString('base64url')}`;
  }
}
