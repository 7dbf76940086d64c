import { generateKeyPairSync, KeyObject, sign } from 'crypto';
import { once } from 'events';
import * as https from 'https';
import { certificateFile, selfSigned } from './certificate';
import { NODE_ADDRESS } from './network';
import { Claims } from '../../../recordings/mesh';

export const ISSUER_HOST = 'login.lab.test';

/** Signs tokens, and serves its public key to istiod at `/keys` and by OpenID discovery below any path. */
export class Issuer {
  static async start(): Promise<Issuer> {
    const { publicKey, privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
    const keys = { keys: [publicKey.export({ format: 'jwk' })] };
    const discovery = { jwks_uri: `https://${ISSUER_HOST}/keys` };
    const server = https.createServer(selfSigned('issuer', [ISSUER_HOST]), ({ url }, response) => {
      response.end(JSON.stringify(url === '/keys' ? keys : discovery));
    });
    await once(server.listen(443, NODE_ADDRESS), 'listening');
    return new Issuer(certificateFile('issuer'), privateKey);
  }

  private constructor(
    readonly trustFile: string,
    private readonly signingKey: KeyObject,
  ) {}

  tokenFor({ issuer, subject, audiences }: Claims): string {
    const payload = { iss: issuer, sub: subject, aud: audiences, exp: Math.floor(Date.now() / 1000) + 3600 };
    const signed = [{ alg: 'RS256', typ: 'JWT' }, payload].map((part) => Buffer.from(JSON.stringify(part)).toString('base64url')).join('.');
    return `${signed}.${sign('sha256', Buffer.from(signed), this.signingKey).toString('base64url')}`;
  }
}
