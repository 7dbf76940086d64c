// The tables of Kubernetes' own kinds, from the OpenAPI definitions of each release.
import * as fs from 'fs';
import { merge } from './merge';
import { byPreference, NamedSchema, Table } from './table';
import { Data, groupBy } from '../../src/common/objects';
import { asManifest, fromOpenApi } from '../../src/manifest/schema/open-api';
import { ANY_MAP, INT32, INTEGER_OR_TEXT, KindSchemas, QUANTITY, Schema, Span, TEXT } from '../../src/manifest/schema/schema';
import { KUBERNETES_DEFINITIONS, kubernetesDefinitions } from '../upstream';

/** Newest first. */
export const MINORS = Object.keys(KUBERNETES_DEFINITIONS).map(Number).reverse();

const OBJECT_META = 'io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta';

/** Types that the definitions cannot express. A CRD's own schema refers to itself, and is read by `fromOpenApi` instead. */
const SPECIAL: Readonly<Record<string, Schema>> = {
  Quantity: QUANTITY,
  IntOrString: INTEGER_OR_TEXT,
  JSONSchemaProps: ANY_MAP,
  RawExtension: ANY_MAP,
  FieldsV1: ANY_MAP,
};

/** The definitions call a field required if Go always writes it. The API server takes these, and any boolean, as empty or zero. */
const NOT_REQUIRED = new Set([
  'CSIDriver.spec',
  'CSINode.spec',
  'CSINodeSpec.drivers',
  'ControllerRevision.revision',
  'Event.involvedObject',
  'HTTPHeader.value',
  'ISCSIPersistentVolumeSource.lun',
  'ISCSIVolumeSource.lun',
  'LimitRangeSpec.limits',
  'PodFailurePolicy.rules',
  'PreferredSchedulingTerm.preference',
  'SleepAction.seconds',
  'Sysctl.value',
  'TokenRequest.audience',
]);

/** Old repositories still have Ingresses from before v1, and `explain` follows them. */
const BEFORE_V1: Span = { removedIn: 22 };

/** One thing as each release has it, by minor version, newest first. */
type Releases<T> = ReadonlyMap<number, T>;

class Definitions {
  private readonly converted = new Map<string, NamedSchema>();

  constructor(public readonly releases: Releases<Data>) {}

  public schemaOf(id: string): NamedSchema {
    if (!this.converted.has(id)) this.converted.set(id, this.convert(id));
    return this.converted.get(id)!;
  }

  public minorsWith(id: string): number[] {
    return MINORS.filter((minor) => id in this.releases.get(minor)!);
  }

  private convert(id: string): NamedSchema {
    const name = id.slice(id.lastIndexOf('.') + 1);
    if (name in SPECIAL) return SPECIAL[name];
    const minors = this.minorsWith(id);
    const definitionIn = (minor: number): Data => this.releases.get(minor)![id];
    if (definitionIn(minors[0]).type !== 'object') return fromOpenApi(definitionIn(minors[0]));

    const fields: Record<string, Schema> = {};
    const spans: Record<string, Span> = {};
    for (const field of new Set(minors.flatMap((minor) => Object.keys(definitionIn(minor).properties ?? {})))) {
      const having = minors.filter((minor) => definitionIn(minor).properties?.[field]);
      fields[field] = merge(having.map((minor) => this.fieldSchema(definitionIn(minor).properties[field])));
      if (having.length < minors.length) spans[field] = spanOf(having, minors);
    }
    const required = Object.keys(fields)
      .filter((field) => minors.every((minor) => definitionIn(minor).required?.includes(field)))
      .filter((field) => fields[field].type !== 'flag' && !NOT_REQUIRED.has(`${name}.${field}`));
    return this.withOldIngressFields({ name, type: 'map', fields, required, spans });
  }

  private fieldSchema(property: Data): Schema {
    if (property.$ref) return this.schemaOf(property.$ref.replace('#/definitions/', ''));
    if (property.items) return { type: 'list', items: this.fieldSchema(property.items) };
    if (property.additionalProperties) return { type: 'map', others: this.fieldSchema(property.additionalProperties) };
    return property.format === 'int32' ? INT32 : fromOpenApi({ type: property.type, format: property.format });
  }

  private withOldIngressFields(schema: NamedSchema): NamedSchema {
    const adding = (old: Record<string, Schema>): NamedSchema => ({
      ...schema,
      fields: { ...schema.fields, ...old },
      spans: Object.fromEntries(Object.keys(old).map((field) => [field, BEFORE_V1])),
    });
    if (schema.name === 'IngressBackend') return adding({ serviceName: TEXT, servicePort: INTEGER_OR_TEXT });
    return schema.name === 'IngressSpec' ? adding({ backend: schema.fields!.defaultBackend }) : schema;
  }
}

/** Both lists are newest first. */
function spanOf(having: readonly number[], all: readonly number[]): Span {
  const [newest, oldest] = [having[0], having[having.length - 1]];
  return { addedIn: oldest > all[all.length - 1] ? oldest : undefined, removedIn: newest < all[0] ? newest + 1 : undefined };
}

interface ServedKind {
  readonly id: string;
  readonly group: string;
  readonly version: string;
  readonly kind: string;
}

/** Lists and options have a kind too, but no object's metadata. */
function servedKinds({ releases }: Definitions): ServedKind[] {
  const everything: Data = Object.assign({}, ...releases.values());
  return Object.entries(everything)
    .filter(([, { properties }]) => properties?.metadata?.$ref?.endsWith(OBJECT_META))
    .flatMap(([id, definition]) => (definition['x-kubernetes-group-version-kind'] ?? []).map((served: Data) => ({ id, ...served })));
}

function kindSchemas(served: readonly ServedKind[], definitions: Definitions): KindSchemas {
  const versions = [...served]
    .sort((one, other) => byPreference(one.version, other.version))
    .map(({ id, version }) => ({ version, ...spanOf(definitions.minorsWith(id), MINORS), schema: asManifest(definitions.schemaOf(id)) }));
  const stable = versions.filter(({ version }) => /^v\d+$/.test(version));
  return {
    versions: Object.fromEntries(versions.map(({ version, ...rest }) => [version, rest])),
    merged: merge((stable.length > 0 ? stable : versions.slice(0, 1)).map(({ schema }) => schema)),
  };
}

export async function kubernetesTables(): Promise<{ tables: Table[]; metadata: NamedSchema }> {
  const releases = new Map<number, Data>();
  for (const minor of MINORS) releases.set(minor, JSON.parse(fs.readFileSync(await kubernetesDefinitions(minor), 'utf8')).definitions);
  const definitions = new Definitions(releases);

  const tables = [...groupBy(servedKinds(definitions), ({ group }) => group)].map(([group, served]): Table => {
    const kinds = [...groupBy(served, ({ kind }) => kind)].map(([kind, versions]) => [kind, kindSchemas(versions, definitions)]);
    return { group, release: 'Kubernetes', kinds: Object.fromEntries(kinds) };
  });
  return { tables, metadata: definitions.schemaOf(OBJECT_META) };
}
