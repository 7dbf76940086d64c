import { dropServerFields } from './dumps';
import { intendedKind } from './mistyped-kind';
import { Positions } from './positions';
import { hasTemplateSyntax } from './templates';
import { configuresTool } from './tool-configuration';
import { Data, isPlainObject } from '../common/objects';
import { show } from '../common/problems';
import { parse, YamlDocument, YamlError } from '../common/yaml-reader';
import { FieldPath } from '../manifest/schema/flaw';

export interface Located {
  readonly manifest: Data;
  readonly line: number;
  /** Finds the line of a field. That parses the file again, so it is for errors. */
  readonly lineOf?: (field: FieldPath) => number;
}

/** A file that is something other than manifests. In a folder it is passed over; named outright, it is an error. */
export class NotManifests extends Error {
  constructor(
    file: string,
    public readonly reason: string,
    remedy: string,
  ) {
    super(`${file} is ${reason}; ${remedy}`);
  }
}

export const HELM_TEMPLATE = 'a Helm template';
const HELM_ACTION = /\{\{[^{}\n]{0,200}(\.(Values|Release|Chart)\b|\binclude ")/;
export const TEMPLATE = 'a template';
export const ENCRYPTED = 'encrypted';
export const NO_MANIFEST = 'not a manifest';

/** The objects of one file, with lists unpacked. */
export function manifestsIn(content: string, file: string): Located[] {
  // `jq` writes one JSON object after another, and kubectl reads that.
  const text = /^\s*\{/.test(content) ? content.replace(/(\}[ \t]*\n+)\{/g, '$1--- {') : content;
  let positions: Positions | undefined;
  const found: Located[] = [];
  const strays: number[] = [];
  let lists = 0;

  const visit = (value: unknown, documentLine: number, path: FieldPath) => {
    const lineOf = (...field: FieldPath) =>
      path.length + field.length === 0 ? documentLine : (positions ??= new Positions(text)).find(documentLine, [...path, ...field]);
    if (Array.isArray(value) && path.length === 0) return value.forEach((item, index) => visit(item, documentLine, [index]));
    if (!isPlainObject(value) || !resemblesObject(value)) return void strays.push(lineOf());
    if (configuresTool(value)) return;
    if (isEncrypted(value)) throw new NotManifests(file, ENCRYPTED, 'decrypt it, and check that on standard input');
    for (const field of ['apiVersion', 'kind']) {
      if (typeof value[field] !== 'string' || value[field] === '') {
        throw new YamlError(file, lineOf(field), `this object's ${field} is missing or is not text; set it`);
      }
    }
    if (value.kind.endsWith('List') && ('items' in value || value.kind === 'List')) {
      if (!Array.isArray(value.items ?? [])) throw new YamlError(file, lineOf('items'), 'items is not a list; write a list');
      // The API server leaves the type out of the items of a PodList.
      const type = value.kind === 'List' ? {} : { apiVersion: value.apiVersion, kind: value.kind.slice(0, -'List'.length) };
      lists++;
      return (value.items ?? []).forEach((item: unknown, index: number) =>
        visit(isPlainObject(item) ? { ...type, ...item } : item, documentLine, [...path, 'items', index]),
      );
    }
    if (String(value.metadata?.name).includes('{{')) throw templateError(file, text);

    const intended = intendedKind(value);
    if (intended) throw new YamlError(file, lineOf('kind'), `there is no kind ${show(value.kind)}; write ${intended}`);

    if (!value.metadata?.name && !value.metadata?.generateName) {
      throw new YamlError(file, lineOf(), `this ${value.kind} has no metadata.name; give it one`);
    }
    dropServerFields(value);
    found.push({ manifest: value, line: lineOf(), lineOf: (field) => lineOf(...field) });
  };

  for (const { value, line } of documentsIn(text, file)) visit(value, line, []);
  // Its events take several times the memory of the objects.
  positions = undefined;
  if (found.length > 0 && strays.length > 0) {
    throw new YamlError(
      file,
      strays[0],
      'this is not a Kubernetes object, unlike the rest of the file; give it an apiVersion and a kind, or remove it',
    );
  }
  if (found.length === 0 && lists === 0) {
    throw new NotManifests(file, NO_MANIFEST, 'name files that hold Kubernetes objects, or their folder');
  }
  return found;
}

function documentsIn(text: string, file: string): YamlDocument[] {
  // YAML would take the comment and the object for one long text, or one odd key.
  if (/^\s*\/[/*]/.test(text) && /"apiVersion"\s*:/.test(text)) throw new YamlError(file, 1, 'JSON has no comments; remove this one');
  try {
    return parse(text, file);
  } catch (error) {
    if (!(error instanceof YamlError)) throw error;
    if (HELM_ACTION.test(text) && hasTemplateSyntax(text)) throw templateError(file, text);
    const broken = new YamlError(file, error.line, pastingSlip(text, error.line) ?? error.reason);
    if (mayHoldObjects(text)) throw broken;
    throw Object.assign(new NotManifests(file, NO_MANIFEST, ''), { message: broken.message });
  }
}

/** What copying from a web page leaves behind, of which the parser's reason says nothing. */
function pastingSlip(text: string, line: number): string | undefined {
  const near = text.split('\n', line).slice(-2).join('\n');
  if (/^```/m.test(near)) return 'a Markdown fence is not YAML; remove it';
  return /(^|:)\u00a0/m.test(near) ? 'a no-break space here or just above is no space to YAML; retype it' : undefined;
}

/** One with a forgotten apiVersion or kind must be reported, not passed over. Chart.yaml and values files have at most one of the three. */
function resemblesObject(value: Data): boolean {
  return ['apiVersion', 'kind', 'metadata'].filter((field) => field in value).length >= 2;
}

/** For a text that cannot be parsed. */
export function mayHoldObjects(text: string): boolean {
  return /\bapiVersion["']?\s*:|^kind:/m.test(text);
}

/** SOPS hides even what an object is, unless it is told to encrypt only some fields. */
function isEncrypted({ apiVersion, kind, metadata }: Data): boolean {
  return [apiVersion, kind, metadata?.name, metadata?.namespace].some((value) => String(value).startsWith('ENC['));
}

function templateError(file: string, text: string): NotManifests {
  if (HELM_ACTION.test(text)) return new NotManifests(file, HELM_TEMPLATE, 'check the output of `helm template` instead');
  return new NotManifests(file, TEMPLATE, 'render it, and check the result instead');
}
