// Changes to an object's manifest that are worked out from the finished app.
import { ApiObject } from 'cdk8s';
import { contextOf } from './context';
import { Rendering } from './render';
import { Data } from '../../common/objects';
import { Resource } from '../../manifest/resource';

/** Nothing for an object that cannot be rendered, which the inspection goes on to report. */
export function renderable(rendering: Rendering, object: ApiObject): Resource | undefined {
  try {
    return rendering.resourceOf(object);
  } catch {
    return undefined;
  }
}

/** A plain App has cdk8s render each object again. A patch would not do, since it cannot be taken back when the app changes. */
export function stampEachRender(object: ApiObject, stamp: (manifest: Data) => void): void {
  const context = contextOf(object);
  const render = object.toJson.bind(object);
  Reflect.set(object, 'toJson', () => {
    const manifest = render();
    if (!context.isInspecting) stamp(manifest);
    return manifest;
  });
}

/** Adds a tool's annotations. One that the user wrote stays. */
export function addToolAnnotations({ metadata }: Data, annotations: Readonly<Record<string, string>>): void {
  for (const [key, value] of Object.entries(annotations)) {
    metadata.annotations = { ...metadata.annotations, [key]: merged(key, metadata.annotations?.[key], value) };
  }
}

function merged(key: string, own: unknown, value: string): unknown {
  // Argo CD keeps its options in lists, of which the user may have a part.
  const isList = key.startsWith('argocd.argoproj.io/');
  if (!isList || typeof own !== 'string') return own ?? value;
  return [...new Set([...own.split(','), ...value.split(',')])].filter(Boolean).join(',');
}
