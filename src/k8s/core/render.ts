import { ApiObject } from 'cdk8s';
import { IConstruct } from 'constructs';
import { appState } from './app-state';
import { Data, groupBy } from '../../common/objects';
import { admit, Entry } from '../../manifest/admit';
import { Resource } from '../../manifest/resource';

/** One look at an app. Each object is rendered once, whether a lookup or the output asks first. */
export class Rendering {
  /** The latest look at the app that a construct is in. */
  public static of(scope: IConstruct): Rendering {
    return Rendering.holder(scope).current ?? Rendering.begin(scope);
  }

  /** Forgets what was rendered before, since the app may have changed. */
  public static begin(scope: IConstruct): Rendering {
    return (Rendering.holder(scope).current = new Rendering(scope.node.root));
  }

  private static holder(scope: IConstruct): { current?: Rendering } {
    return appState(scope, 'rendering', () => ({}));
  }

  public readonly constructs: readonly IConstruct[];
  private readonly manifests = new Map<ApiObject, Data>();
  private services?: Map<string, ApiObject[]>;

  private constructor(root: IConstruct) {
    this.constructs = root.node.findAll();
  }

  public get objects(): ApiObject[] {
    return this.constructs.filter(ApiObject.isApiObject);
  }

  public manifestOf(object: ApiObject): Data {
    if (!this.manifests.has(object)) this.manifests.set(object, object.toJson());
    return this.manifests.get(object)!;
  }

  /** An object by itself, with typed fields. */
  public resourceOf(object: ApiObject): Resource {
    return admit([entryOf(object, this.manifestOf(object))])[0];
  }

  /** The Service with this name, wherever in the app it is declared. */
  public service(namespace: string, name: string): ApiObject | undefined {
    this.services ??= groupBy(
      this.objects.filter((object) => object.kind === 'Service' && object.apiVersion === 'v1'),
      (object) => {
        const { metadata } = this.manifestOf(object);
        return `${metadata.namespace || 'default'}/${metadata.name}`;
      },
    );
    return this.services.get(`${namespace}/${name}`)?.[0];
  }
}

/** kubectl would put a namespaced object that names no namespace in `default`. A kind of unknown scope is left as it is written. */
export function entryOf(object: ApiObject, manifest: Data): Entry {
  return { manifest, origin: { construct: object.node.path }, defaultNamespace: 'default', assumedScope: 'Cluster' };
}
