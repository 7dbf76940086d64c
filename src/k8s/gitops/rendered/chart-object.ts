import { ApiObject, JsonPatch } from 'cdk8s';
import { Construct } from 'constructs';
import { Data, isPlainObject } from '../../../common/objects';
import { admit } from '../../../manifest/admit';
import { Resource } from '../../../manifest/resource';
import { Release } from '../../core/driver';
import { entryOf, RenderedObject } from '../../core/render';
import { disguise, undisguise } from '../../core/verbatim';

/**
 * An object that a Helm chart rendered. Only its metadata goes through cdk8s, so that `addLabel` and its like work. The
 * rest is kept from cdk8s, which would drop its nulls and show every value of a large CRD to every resolver.
 */
export class ChartObject extends ApiObject {
  /** The chart's object behind a resource, if a chart rendered it. */
  public static behind(resource: Resource): ChartObject | undefined {
    const { object } = resource as RenderedObject;
    return CHART_OBJECTS.has(object) ? (object as ChartObject) : undefined;
  }

  private readonly operations: JsonPatch[] = [];

  constructor(
    scope: Construct,
    id: string,
    public readonly rendered: Data,
    public readonly release: Release,
  ) {
    super(scope, id, { apiVersion: rendered.apiVersion, kind: rendered.kind, metadata: metadataOf(rendered) });
    CHART_OBJECTS.add(this);
    // Under no other delivery do the labels of a cdk8s chart reach the objects of a release.
    for (const label of Object.keys(this.chart.labels)) {
      if (!Object.hasOwn(rendered.metadata.labels ?? {}, label)) this.metadata.addLabel(label, undefined as never);
    }
  }

  /** The object as the chart rendered it, before any patch. */
  public asRendered(): Resource {
    return admit([entryOf(this, sortedCopy(this.rendered))])[0];
  }

  public override addJsonPatch(...operations: JsonPatch[]): void {
    this.operations.push(...operations);
  }

  public override toJson(): any {
    const head = undisguise(super.toJson());
    if (!head.metadata.namespace) delete head.metadata.namespace;
    return JsonPatch.apply({ ...head, ...sortedCopy(this.rendered), metadata: head.metadata }, ...this.operations);
  }
}

/** cdk8s makes `instanceof` true of any ApiObject, whichever subclass is asked. */
const CHART_OBJECTS = new WeakSet<object>();

function metadataOf({ metadata }: Data): Data {
  // The API server reads null as an empty label or annotation, and anywhere else in metadata as nothing.
  const texts = (map: Data | undefined): Data => Object.fromEntries(Object.entries(map ?? {}).map(([key, value]) => [key, value ?? '']));
  const given = Object.fromEntries(Object.entries(metadata).filter(([, value]) => value !== null));
  // Left out, the namespace would be that of the cdk8s chart.
  return disguise({ namespace: '', ...given, labels: texts(metadata.labels), annotations: texts(metadata.annotations) });
}

function sortedCopy(value: any): any {
  if (Array.isArray(value)) return value.map(sortedCopy);
  return isPlainObject(value)
    ? Object.fromEntries(
        Object.keys(value)
          .sort()
          .map((key) => [key, sortedCopy(value[key])]),
      )
    : value;
}
