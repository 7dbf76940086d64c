// Renders a chart for the checks alone. Helm will run its hooks and make its Secrets in the cluster, so neither is a problem,
// but no secret value may leave this file.
import { readChart } from './chart-files';
import { resourcesIn } from './contents';
import { Helm, TemplateInput } from './helm';
import { isHook } from './hooks';
import { unknownValues } from './unknown-values';
import { Data, firstDifference, isPlainObject } from '../../../common/objects';
import { toYaml } from '../../../common/yaml';
import { parse } from '../../../common/yaml-reader';
import { kindOf } from '../../../manifest/kinds';
import { identityOf } from '../../../manifest/resource';

type Manifests = ReadonlyMap<string, Data>;

/** It is cached whole, so that a warm cache gives the same findings as a cold one. */
export interface PreviewRender {
  readonly manifests: Manifests;
  /** A message for each value that the chart does not know. */
  readonly unknownValues: readonly string[];
  /** The version that a local chart says it has. */
  readonly localVersion?: string;
}

/** Valid JSON, since a Docker login has to be. */
const SECRET_STAND_INS = { stringData: '{}', data: Buffer.from('{}').toString('base64') };

/** Valid as a name, a label and base64. */
const GENERATED_STAND_IN = 'whatever';

export function renderPreview(helm: Helm, chart: string, input: TemplateInput): PreviewRender {
  const render = (values: string): Manifests => manifestsIn(helm.template(chart, { ...input, values }).stdout, input.namespace);
  const first = render(input.values);
  const second = render(input.values);
  const stable = commonTo(first, second);

  const rendersTheSame = (values: Data): boolean => {
    try {
      const other = render(toYaml(values));
      return other.size === first.size && !firstDifference([...commonTo(first, other).values()], [...stable.values()]);
    } catch {
      return false;
    }
  };
  const values = parse(input.values, 'values')[0]?.value as Data;
  return {
    manifests: new Map(Array.from(stable, ([id, manifest]) => [id, withoutSecretValues(manifest)])),
    unknownValues: unknownValues(readChart(chart), values, rendersTheSame),
  };
}

/** A hook may have the name of an object that stays, which then counts. */
function manifestsIn(output: string, namespace: string): Manifests {
  const manifests = new Map<string, Data>();
  for (const resource of resourcesIn(output, namespace)) {
    const id = identityOf(resource);
    if (!manifests.has(id) || !isHook(resource.manifest)) manifests.set(id, resource.manifest);
  }
  return manifests;
}

/** The first render, with blanks where the second differs. What a chart generates is mostly a password or a key, wherever it puts it. */
function commonTo(first: Manifests, second: Manifests): Manifests {
  const others = [...second.values()];
  // An object whose name is generated is matched by its place.
  return new Map(
    Array.from(first, ([id, manifest], index) => [id, blankDifferences(manifest, second.get(id) ?? renamed(others[index], manifest))]),
  );
}

function renamed(manifest: Data | undefined, like: Data): Data {
  return { ...manifest, metadata: { ...manifest?.metadata, name: like.metadata.name } };
}

function blankDifferences<Value>(value: Value, other: unknown): Value;
function blankDifferences(value: unknown, other: unknown): unknown {
  const inOther = (key: string | number): unknown => (other as Data | undefined)?.[key];
  if (Array.isArray(value)) return value.map((item, index) => blankDifferences(item, inOther(index)));
  if (isPlainObject(value)) {
    return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, blankDifferences(inner, inOther(key))]));
  }
  if (Object.is(value, other)) return value;
  return typeof value === 'string' ? GENERATED_STAND_IN : null;
}

/** The keys stay, since pods name them. */
function withoutSecretValues(manifest: Data): Data {
  if (kindOf(manifest) !== 'Secret') return manifest;
  const { apiVersion, kind, metadata, type, immutable } = manifest;
  const secret: Data = { apiVersion, kind, metadata, type, immutable };
  for (const [field, standIn] of Object.entries(SECRET_STAND_INS)) {
    if (isPlainObject(manifest[field])) secret[field] = Object.fromEntries(Object.keys(manifest[field]).map((key) => [key, standIn]));
  }
  return Object.fromEntries(Object.entries(secret).filter(([, value]) => value !== undefined));
}
