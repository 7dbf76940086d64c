import { IncomingMessage } from 'http';
import * as https from 'https';
import { text } from 'stream/consumers';

/** Enough of an object to find it. Any manifest will do. */
export interface ObjectRef {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: { readonly name?: string; readonly namespace?: string; readonly [field: string]: any };
}

export interface Manifest extends ObjectRef {
  readonly [field: string]: any;
}

export function ref(apiVersion: string, kind: string, name: string, namespace?: string): ObjectRef {
  return { apiVersion, kind, metadata: { name, namespace } };
}

export function ofKind(manifests: Manifest[], kind: string): Manifest[] {
  return manifests.filter((manifest) => manifest.kind === kind);
}

export interface WriteOptions {
  /** Validate and admit, but store nothing. */
  readonly dryRun?: boolean;
}

export interface Resource {
  /** The plural, as in a URL. */
  readonly name: string;
  readonly kind: string;
  readonly namespaced: boolean;
  readonly verbs: string[];
}

/** The API server refused a request. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** A client of the lab's API server. Every write is validated strictly, so an unknown field is an error. */
export class Api {
  /** Every warning that the server has sent to this client. */
  readonly warnings: string[] = [];
  private readonly discovered = new Map<string, Resource[]>();

  constructor(
    private readonly url: string,
    private readonly agent: https.Agent,
    private readonly token: string,
  ) {}

  /** The same server, seen by the bearer of another token. */
  as(token: string): Api {
    return new Api(this.url, this.agent, token);
  }

  async get(object: ObjectRef): Promise<Manifest> {
    return this.request('GET', await this.pathOf(object));
  }

  /** Without a namespace, lists across all of them. */
  async list(apiVersion: string, kind: string, filter: { namespace?: string; labels?: Record<string, string> } = {}): Promise<Manifest[]> {
    const labelSelector = Object.entries(filter.labels ?? {})
      .map((label) => label.join('='))
      .join(',');
    const collection = await this.collection(apiVersion, kind, filter.namespace);
    const { items } = await this.request('GET', `${collection}?${new URLSearchParams({ labelSelector })}`);
    return items.map((item: object) => ({ apiVersion, kind, ...item }));
  }

  async create(manifest: Manifest, options: WriteOptions = {}): Promise<Manifest> {
    const collection = await this.collection(manifest.apiVersion, manifest.kind, manifest.metadata.namespace);
    return this.request('POST', `${collection}?${writeQuery(options)}`, manifest);
  }

  /** Server-side apply that forces conflicts, as Flux does. */
  async apply(manifest: Manifest, options: WriteOptions = {}): Promise<Manifest> {
    return this.request(
      'PATCH',
      `${await this.pathOf(manifest)}?force=true&${writeQuery(options)}`,
      manifest,
      'application/apply-patch+yaml',
    );
  }

  /** Like `get`, but an object or a kind that does not exist gives undefined. */
  find(object: ObjectRef): Promise<Manifest | undefined> {
    return this.get(object).catch((error) => {
      if (error instanceof ApiError && error.status === 404) return undefined;
      throw error;
    });
  }

  /** A JSON merge patch, of the object or of a subresource such as `/status`. */
  async patch(object: ObjectRef, patch: object, subresource = ''): Promise<Manifest> {
    return this.request('PATCH', `${await this.pathOf(object)}${subresource}?${writeQuery({})}`, patch, 'application/merge-patch+json');
  }

  async delete(object: ObjectRef): Promise<void> {
    await this.request('DELETE', `${await this.pathOf(object)}?gracePeriodSeconds=0`);
  }

  /** What one group version serves, subresources aside. */
  async resources(apiVersion: string): Promise<Resource[]> {
    const { resources } = await this.request('GET', rootOf(apiVersion));
    return resources.filter((resource: Resource) => !resource.name.includes('/'));
  }

  /** An object's URL path, to which a subresource such as `/status` can be added. */
  async pathOf({ apiVersion, kind, metadata }: ObjectRef): Promise<string> {
    return `${await this.collection(apiVersion, kind, metadata.namespace)}/${encodeURIComponent(metadata.name!)}`;
  }

  /** Any other request. Returns the parsed answer, or throws an `ApiError`. */
  async request(method: string, path: string, body?: unknown, contentType = 'application/json'): Promise<any> {
    const headers = {
      authorization: `Bearer ${this.token}`,
      'content-type': contentType,
      'content-length': Buffer.byteLength(JSON.stringify(body) ?? ''),
    };
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      https
        .request(this.url + path, { method, headers, agent: this.agent }, resolve)
        .on('error', reject)
        .end(JSON.stringify(body));
    });
    this.warnings.push(...(response.headersDistinct.warning ?? []));
    const raw = await text(response);
    const answer = response.headers['content-type']?.startsWith('application/json') ? JSON.parse(raw) : raw;
    if (response.statusCode! >= 400) throw new ApiError(response.statusCode!, `${method} ${path.split('?')[0]}: ${answer.message ?? raw}`);
    return answer;
  }

  private async collection(apiVersion: string, kind: string, namespace?: string): Promise<string> {
    const known = () => this.discovered.get(apiVersion)?.find((resource) => resource.kind === kind);
    if (!known()) this.discovered.set(apiVersion, await this.resources(apiVersion));
    const resource = known();
    if (!resource) throw new ApiError(404, `${apiVersion} serves no ${kind}`);
    return `${rootOf(apiVersion)}${resource.namespaced && namespace ? `/namespaces/${namespace}` : ''}/${resource.name}`;
  }
}

function rootOf(apiVersion: string): string {
  return apiVersion.includes('/') ? `/apis/${apiVersion}` : `/api/${apiVersion}`;
}

function writeQuery({ dryRun }: WriteOptions): string {
  return `fieldManager=keelson-lab&fieldValidation=Strict${dryRun ? '&dryRun=All' : ''}`;
}
