// One CloudFormation template, and what its references lead to.
import { append, Data, isPlainObject } from '../../common/objects';
import { readText } from '../../common/text-file';

export const NESTED_STACK = 'AWS::CloudFormation::Stack';

/** References that go on for longer than this go round in a circle. */
const MAX_STEPS = 50;

export interface TemplateResource {
  readonly template: Template;
  readonly id: string;
  readonly type: string;
  readonly properties: Data;
  readonly metadata: Data;
  readonly condition?: string;
}

/** A value that is known only at deploy. */
export class Token {
  /** @param resource set where it is that resource's id or one of its attributes */
  constructor(
    public readonly name: string,
    public readonly resource?: TemplateResource,
  ) {}
}

/** A stack of the assembly, which its nested stacks share. */
export interface Stack {
  readonly name: string;
  /** Such as `111122223333/eu-west-1`. Absent unless both are known. */
  readonly environment?: string;
  /** By construct path, what the CDK recorded of each construct. */
  readonly constructs: Data;
  /** The templates of the stacks in its stage, which it may refer to. */
  readonly siblings: readonly Template[];
}

export class Template {
  public readonly text: string;
  public readonly resources = new Map<string, TemplateResource>();
  public readonly outputs: ReadonlyMap<string, Data>;
  /** By the logical id of the resource that deploys each. */
  public readonly nested = new Map<string, Template>();

  /** @param parent for a nested stack, the resource that deploys it */
  constructor(
    public readonly file: string,
    public readonly stack: Stack,
    public readonly parent?: TemplateResource,
  ) {
    this.text = readAssemblyFile(file);
    const { Resources, Outputs } = parseObject(this.text, file);
    for (const [id, { Type, Properties, Metadata, Condition }] of entriesOf(Resources)) {
      const [properties, metadata] = [objectOf(Properties), objectOf(Metadata)];
      this.resources.set(id, { template: this, id, type: String(Type), properties, metadata, condition: Condition ?? parent?.condition });
    }
    this.outputs = new Map(entriesOf(Outputs));
  }

  /** The value itself, or what it refers to in any stack, or else a token. */
  public resolve(value: unknown, steps: number = 0): unknown {
    if (typeof value === 'string' && value.includes('{{resolve:')) return new Token('a dynamic reference');
    if (!isPlainObject(value)) return value;
    const [name, ...others] = Object.keys(value);
    if (others.length > 0 || !/^(Ref$|Fn::)/.test(name)) return value;
    return (steps < MAX_STEPS ? this.call(name, value[name], steps + 1) : undefined) ?? new Token(nameOfCall(name, value[name]));
  }

  /** A value as text, in which each token reads as `${name}`. */
  public textOf(value: unknown, steps: number = 0): string {
    const resolved = this.resolve(value, steps);
    if (resolved instanceof Token) return `\${${resolved.name}}`;
    return typeof resolved === 'object' || resolved === undefined ? '${}' : String(resolved);
  }

  /** The resource whose id or attribute a value is. */
  public resourceAt(value: unknown): TemplateResource | undefined {
    const resolved = this.resolve(value);
    return resolved instanceof Token ? resolved.resource : undefined;
  }

  private call(name: string, argument: unknown, steps: number): unknown {
    if (name === 'Ref') return this.reference(String(argument), steps);
    if (name === 'Fn::GetAtt') return this.attribute(listOf(argument), steps);
    if (name === 'Fn::ImportValue') return this.imported(this.textOf(argument, steps), steps);
    if (name === 'Fn::GetStackOutput') {
      const { StackName, OutputName } = objectOf(argument);
      return this.stack.siblings.find(({ stack }) => stack.name === StackName)?.output(OutputName, steps);
    }
    const [separator, parts] = listOf(argument);
    if (name !== 'Fn::Join' || !Array.isArray(parts)) return undefined;
    return parts.map((part) => this.textOf(part, steps)).join(separator);
  }

  private reference(id: string, steps: number): unknown {
    const resource = this.resources.get(id);
    if (resource) return new Token(id, resource);
    return this.parent?.template.resolve(this.parent.properties.Parameters?.[id], steps);
  }

  private attribute([id, attribute]: readonly string[], steps: number): unknown {
    const nested = this.nested.get(id);
    if (nested) return nested.output(String(attribute).replace(/^Outputs\./, ''), steps);
    return new Token(`${id}.${attribute}`, this.resources.get(id));
  }

  private imported(name: string, steps: number): unknown {
    for (const sibling of this.stack.siblings) {
      for (const [id, { Export }] of sibling.outputs) {
        if (Export?.Name === name) return sibling.output(id, steps);
      }
    }
    return undefined;
  }

  private output(id: string, steps: number): unknown {
    return this.resolve(this.outputs.get(id)?.Value, steps);
  }
}

/** The resources of some templates, by type. */
export class TemplateResources {
  private readonly byType = new Map<string, TemplateResource[]>();

  constructor(public readonly templates: readonly Template[]) {
    for (const template of templates) {
      for (const resource of template.resources.values()) append(this.byType, resource.type, resource);
    }
  }

  public ofType(...types: string[]): TemplateResource[] {
    return types.flatMap((type) => this.byType.get(type) ?? []);
  }
}

function nameOfCall(name: string, argument: unknown): string {
  return typeof argument === 'string' ? argument : `${name} ${JSON.stringify(argument).replace(/["{}]/g, '')}`;
}

export function objectOf(value: unknown): Data {
  return isPlainObject(value) ? value : {};
}

export function listOf(value: unknown): any[] {
  return Array.isArray(value) ? value : [];
}

export function entriesOf(value: unknown): [string, Data][] {
  return Object.entries(objectOf(value)).map(([key, entry]) => [key, objectOf(entry)]);
}

export function readObject(file: string): Data {
  return parseObject(readAssemblyFile(file), file);
}

function readAssemblyFile(file: string): string {
  try {
    return readText(file);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
    throw new Error(`${file} is missing from the cloud assembly; run \`cdk synth\` again`);
  }
}

function parseObject(text: string, file: string): Data {
  try {
    const parsed: unknown = JSON.parse(text);
    if (isPlainObject(parsed)) return parsed;
  } catch {
    // The parser's message would quote the file.
  }
  throw new Error(`${file} is not the JSON that the CDK writes; run \`cdk synth\` again`);
}
