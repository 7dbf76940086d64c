// A resource of a template as the subject of a finding: its file and line, its construct, and what was acknowledged for that.
import { listOf, objectOf, Stack, Template, TemplateResource } from './template';
import { append } from '../../common/objects';
import { acknowledgementKey } from '../../manifest/acknowledgements';
import { CLOUDFORMATION } from '../../manifest/cloud';
import { Resource } from '../../manifest/resource';
import { Positions } from '../positions';

/** The children that stand for a construct in a template, and that its user never names. */
const OWN_CHILDREN = /(\/Sync[0-9a-f]{8})?(\/Resource|\/Default)+$/;
/** As `Validations.acknowledge` records `Keelson::some-id` or `keelson:some-id`. */
const OUR_RULE = /^(?:annotation::)?keelson::?(.+)$/i;

/** The part of a nested stack's path that is its resource in the parent, as in `Stack/Inner.NestedStack/Inner.NestedStackResource`. */
const NESTED_RESOURCE = /\.NestedStack\/[^/]+$/;

/** Makes each subject once, since findings are told apart by their resource. */
export class Subjects {
  private readonly made = new Map<TemplateResource, Resource>();
  private readonly positions = new Map<Template, Positions>();
  private readonly paths = new Map<Stack, Map<string, string[]>>();

  public of(resource: TemplateResource): Resource {
    const subject = this.made.get(resource) ?? this.make(resource);
    this.made.set(resource, subject);
    return subject;
  }

  private make(resource: TemplateResource): Resource {
    const { template, type: kind, id } = resource;
    const construct = this.pathOf(resource) ?? `${template.stack.name}/${id}`;
    const name = construct.replace(OWN_CHILDREN, '');
    const annotations = acknowledgementsOf(template.stack, construct);
    const positions = this.positions.get(template) ?? new Positions(template.text);
    this.positions.set(template, positions);
    const firstLine = template.text.split('{', 1)[0].split('\n').length;
    return {
      kind,
      name,
      labels: {},
      annotations,
      metadata: { name, annotations },
      spec: undefined,
      misfits: [],
      flaws: [],
      manifest: { apiVersion: CLOUDFORMATION, kind },
      origin: { file: template.file, line: positions.find(firstLine, ['Resources', id]) },
    };
  }

  /** A stack's record also has the constructs of its nested stacks, whose logical ids may be the same. */
  private pathOf({ template, id }: TemplateResource): string | undefined {
    const root = template.parent && this.pathOf(template.parent)?.replace(NESTED_RESOURCE, '');
    const candidates = (this.pathsById(template.stack).get(id) ?? []).filter((path) => !root || path.startsWith(`${root}/`));
    return candidates.sort((one, other) => one.length - other.length)[0];
  }

  private pathsById(stack: Stack): Map<string, string[]> {
    const known = this.paths.get(stack);
    if (known) return known;
    const paths = new Map<string, string[]>();
    for (const path of Object.keys(stack.constructs)) {
      for (const id of recorded(stack, path, 'aws:cdk:logicalId')) append(paths, String(id), path.slice(1));
    }
    this.paths.set(stack, paths);
    return paths;
  }
}

function recorded({ constructs }: Stack, path: string, type: string): unknown[] {
  const entries = listOf(constructs[path]).filter((entry) => entry?.type === type);
  return entries.map(({ data }) => data);
}

/** Those of a construct and of all above it in its stack, as the annotations that would say the same of a manifest. */
function acknowledgementsOf(stack: Stack, construct: string): Record<string, string> {
  const annotations: Record<string, string> = {};
  let path = '';
  for (const step of construct.split('/')) {
    path += `/${step}`;
    for (const [rule, reason] of recorded(stack, path, 'aws:cdk:acknowledged-rules').flatMap((data) => Object.entries(objectOf(data)))) {
      const [, id] = OUR_RULE.exec(rule) ?? [];
      if (id && typeof reason === 'string') annotations[acknowledgementKey(id)] = reason;
    }
  }
  return annotations;
}
