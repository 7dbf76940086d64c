import { ApiObject } from 'cdk8s';
import { IConstruct } from 'constructs';
import { contextOf, Look } from './context';
import { Data, groupBy } from '../../common/objects';
import { admit, Entry } from '../../manifest/admit';
import { qualifiedName, Resource } from '../../manifest/resource';

/** A manifest in its final form, with the object that made it. */
export interface RenderedObject extends Resource {
  readonly object: ApiObject;
}

/** The kind that an object of another kind is rendered as, if it turns out not to be needed. */
export const NOT_NEEDED = 'List';

/** One look at an app. Each object is rendered once, whether a lookup or the output asks first. */
export class Rendering {
  /** The latest look at the app that a construct is in. */
  public static of(scope: IConstruct): Rendering {
    const { rendering } = contextOf(scope);
    return rendering ? new Rendering(rendering) : Rendering.begin(scope);
  }

  /** Forgets what was rendered before, since the app may have changed. */
  public static begin(scope: IConstruct): Rendering {
    const look: Look = { constructs: scope.node.root.node.findAll(), manifests: new Map(), indexes: new Map(), previews: new Map() };
    contextOf(scope).rendering = look;
    return new Rendering(look);
  }

  /** @param look the same object for as long as what was rendered holds */
  private constructor(public readonly look: Look) {}

  public get constructs(): readonly IConstruct[] {
    return this.look.constructs;
  }

  public get objects(): ApiObject[] {
    return this.constructs.filter(ApiObject.isApiObject);
  }

  public manifestOf(object: ApiObject): Data {
    const { manifests } = this.look;
    if (!manifests.has(object)) manifests.set(object, object.toJson());
    return manifests.get(object)!;
  }

  /** An object by itself, with typed fields. */
  public resourceOf(object: ApiObject): Resource {
    return admit([entryOf(object, this.manifestOf(object))])[0];
  }

  /** The Service with this name, wherever in the app it is declared. */
  public service(namespace: string, name: string): ApiObject | undefined {
    return this.indexOf('Service').get(`${namespace}/${name}`)?.[0];
  }

  /** The Namespace with this name, if the app declares it. */
  public namespace(name: string): ApiObject | undefined {
    return this.indexOf('Namespace').get(name)?.[0];
  }

  private indexOf(coreKind: string): Map<string, ApiObject[]> {
    const { indexes } = this.look;
    if (!indexes.has(coreKind)) {
      const objects = this.objects.filter(({ kind, apiVersion }) => kind === coreKind && apiVersion === 'v1');
      indexes.set(
        coreKind,
        groupBy(objects, (object) => qualifiedName(this.resourceOf(object))),
      );
    }
    return indexes.get(coreKind)!;
  }
}

/** kubectl would put a namespaced object that names no namespace in `default`. A kind of unknown scope is left as it is written. */
export function entryOf(object: ApiObject, manifest: Data): Entry {
  return { manifest, origin: { construct: object.node.path }, defaultNamespace: 'default', assumedScope: 'Cluster' };
}
