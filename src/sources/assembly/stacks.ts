// From the folder that `cdk synth` wrote to its templates. Only the manifest tells which are current, as the CDK deletes no old ones.
import * as fs from 'fs';
import * as path from 'path';
import { entriesOf, NESTED_STACK, objectOf, readObject, Stack, Template, TemplateResource } from './template';
import { Data } from '../../common/objects';

/**
 * The templates of an assembly, with those of its stages and nested stacks.
 * @param seen the folders that were read already, which are left out
 */
export function templatesIn(folder: string, seen: Set<string>): Template[] {
  const artifacts = entriesOf(readObject(path.join(folder, 'manifest.json')).artifacts);
  const real = fs.realpathSync(folder);
  if (seen.has(real)) return [];
  seen.add(real);

  const propertiesOf = (wanted: string) => artifacts.filter(([, { type }]) => type === wanted).map(([, one]) => objectOf(one.properties));
  const siblings: Template[] = [];
  for (const [id, artifact] of artifacts.filter(([, { type }]) => type === 'aws:cloudformation:stack')) {
    siblings.push(new Template(path.join(folder, String(artifact.properties?.templateFile)), stackOf(folder, id, artifact, siblings)));
  }

  const assets = propertiesOf('cdk:asset-manifest').flatMap(({ file }) => entriesOf(readObject(path.join(folder, String(file))).files));
  const files = nestedTemplateFiles(folder, assets);
  const stages = propertiesOf('cdk:cloud-assembly').map(({ directoryName }) => path.join(folder, String(directoryName)));
  return [...siblings.flatMap((template) => withNested(template, files)), ...stages.flatMap((stage) => templatesIn(stage, seen))];
}

function stackOf(folder: string, id: string, artifact: Data, siblings: readonly Template[]): Stack {
  const { properties, environment, metadata, additionalMetadataFile } = artifact;
  const more = additionalMetadataFile ? readObject(path.join(folder, String(additionalMetadataFile))) : {};
  return {
    name: properties?.stackName ?? id,
    environment: /^aws:\/\/(\d+\/(?!unknown).+)$/.exec(environment)?.[1],
    constructs: { ...objectOf(metadata), ...more },
    siblings,
  };
}

/** By the hash that is in the URL from which each is deployed. */
function nestedTemplateFiles(folder: string, assets: readonly [string, Data][]): Map<string, string> {
  const nested = assets.filter(([, { source }]) => /\.nested\.template\.json$/.test(source?.path));
  return new Map(nested.map(([hash, { source }]) => [hash, path.join(folder, source.path)]));
}

function withNested(template: Template, files: ReadonlyMap<string, string>): Template[] {
  const all = [template];
  for (const resource of template.resources.values()) {
    const file = resource.type === NESTED_STACK ? nestedFileOf(resource, files) : undefined;
    if (file === undefined || isWithin(template, file)) continue;
    const nested = new Template(file, template.stack, resource);
    template.nested.set(resource.id, nested);
    all.push(...withNested(nested, files));
  }
  return all;
}

function nestedFileOf({ template, properties }: TemplateResource, files: ReadonlyMap<string, string>): string | undefined {
  const [, hash] = /([0-9a-f]{64})\.json$/.exec(template.textOf(properties.TemplateURL)) ?? [];
  return files.get(hash);
}

function isWithin(template: Template | undefined, file: string): boolean {
  return template !== undefined && (template.file === file || isWithin(template.parent?.template, file));
}
