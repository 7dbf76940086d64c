import * as https from 'https';
import { text } from 'stream/consumers';
import { DescribeClusterCommand, EKSClient } from '@aws-sdk/client-eks';
import { eksToken } from './eks-token';
import { Data } from '../../../common/objects';
import { Failure, rootCodeOf } from '../../core/handler/failure';
import { CLIENT_SETTINGS, Retrier, unless } from '../../core/handler/retry';

export interface ApiRequest {
  /** Completes "could not". */
  readonly doing: string;
  readonly method: 'GET' | 'PATCH' | 'DELETE';
  readonly path: string;
  readonly body?: Data;
  readonly contentType?: string;
  /** How to get the right, should it be missing. */
  readonly ifForbidden: string;
}

/** The object changed since it was read, so the caller must read it again. */
export class Conflict extends Failure {}

interface Endpoint {
  readonly url: string;
  readonly ca: Buffer;
}

/** The Kubernetes API of an EKS cluster, as one role. */
export class Cluster {
  constructor(
    private readonly endpoint: Endpoint,
    private readonly roleArn: string,
    private readonly token: string,
    private readonly retrier: Retrier,
  ) {}

  /** Returns the answer's body, or nothing if the object or its namespace does not exist. */
  public request(request: ApiRequest): Promise<Data | undefined> {
    return this.retrier.run(async () => {
      const failure = (why: string, transient: boolean = false) => new Failure(`could not ${request.doing}: ${why}`, transient);
      const { status, body } = await this.send(request).catch((error) => {
        if (/CERT|SIGNATURE|TLS/.test(rootCodeOf(error))) {
          throw failure(
            `${this.endpoint.url} does not show the cluster's certificate (${rootCodeOf(error)}); exempt it from any proxy that inspects TLS`,
          );
        }
        throw failure(
          `${rootCodeOf(error)} from ${this.endpoint.url}; if the endpoint is private or limited by address, set vpc and let the function reach port 443`,
          true,
        );
      });
      if (status < 300) return body;
      if (status === 404) return undefined;
      if (status === 409) throw new Conflict(`could not ${request.doing}: something else keeps changing it`);
      // A new access entry takes some seconds to count.
      if (status === 401) {
        throw failure(`the cluster does not know ${this.roleArn}; it needs an access entry, or a mapping in aws-auth`, true);
      }
      if (status === 403 && body.details?.causes?.[0]?.reason === 'NamespaceTerminating') throw failure('the namespace is being deleted');
      if (status === 403) throw failure(`it is forbidden; ${request.ifForbidden}, and check quotas and admission policies`, true);
      // The server's own message may quote what was sent.
      const causes = (body.details?.causes ?? [])
        .filter(({ field }: Data) => field)
        .map(({ field, reason }: Data) => ` ${field} (${reason})`);
      throw failure(`the cluster answered ${status}${causes.length > 0 ? ` for${causes.join(',')}` : ''}`, status === 429 || status >= 500);
    });
  }

  private send({ method, path, body, contentType = 'application/json' }: ApiRequest): Promise<{ status: number; body: Data }> {
    const payload = body ? JSON.stringify(body) : '';
    const headers = { authorization: `Bearer ${this.token}`, 'content-type': contentType, 'content-length': Buffer.byteLength(payload) };
    return new Promise((resolve, reject) => {
      https
        .request(
          new URL(path, this.endpoint.url),
          { method, headers, ca: this.endpoint.ca, signal: AbortSignal.timeout(10_000) },
          (response) => {
            // A proxy in front of the server may answer with something other than JSON.
            const isJson = response.headers['content-type']?.includes('json');
            text(response)
              .then((answer) => resolve({ status: response.statusCode!, body: isJson ? JSON.parse(answer) : {} }))
              .catch(reject);
          },
        )
        .on('error', reject)
        .end(payload);
    });
  }
}

/** Opens clusters for one invocation, which may sync a hundred Secrets, asking AWS once for each cluster and each role. */
export class Clusters {
  private readonly endpoints = new Map<string, Promise<Endpoint | undefined>>();
  private readonly tokens = new Map<string, Promise<string>>();

  constructor(private readonly retrier: Retrier) {}

  /** Returns nothing if the cluster is gone. */
  public async open(name: string, roleArn: string): Promise<Cluster | undefined> {
    const endpoint = await once(this.endpoints, name, () => this.describe(name));
    return (
      endpoint &&
      new Cluster(
        endpoint,
        roleArn,
        await once(this.tokens, `${name} ${roleArn}`, () => eksToken(name, roleArn, this.retrier)),
        this.retrier,
      )
    );
  }

  private describe(name: string): Promise<Endpoint | undefined> {
    return this.retrier.aws(`describe the cluster ${name}`, async () => {
      const { cluster } =
        (await unless(['ResourceNotFoundException'], new EKSClient(CLIENT_SETTINGS).send(new DescribeClusterCommand({ name })))) ?? {};
      if (!cluster || cluster.status === 'DELETING') return undefined;
      if (!cluster.endpoint || !cluster.certificateAuthority?.data) {
        throw new Failure(`the cluster ${name} has no endpoint yet; wait until it is active`, true);
      }
      return { url: cluster.endpoint, ca: Buffer.from(cluster.certificateAuthority.data, 'base64') };
    });
  }
}

function once<T>(cache: Map<string, T>, key: string, create: () => T): T {
  if (!cache.has(key)) cache.set(key, create());
  return cache.get(key)!;
}
