import * as yaml from 'js-yaml';
import { MEMORY_LIMITS, MORE_MEMORY } from './memory-limits';
import { Data, firstDifference, isPlainObject } from './objects';
import { show } from './problems';
import { firstAliasBeyond } from './yaml-aliases';
import { DEFICIENT_INDENTATION, withFlowIndented } from './yaml-indentation';
import { plainScalar } from './yaml-scalars';

/** `parse` refuses a text beyond these. Depth and size are counted with aliases expanded. */
export const YAML_LIMITS = { bytes: 64 * 2 ** 20, depth: 200, aliasedValues: 1_000_000, aliasedCharacters: 64 * 2 ** 20 } as const;

/** One document of a YAML stream. */
export interface YamlDocument {
  /** JSON data in which no part is shared, and an integer beyond 2^53 is a bigint. */
  readonly value: unknown;
  /** Where its content starts, from 1. */
  readonly line: number;
}

export interface Aliased {
  values: number;
  characters: number;
}

/** Never quotes a value, which may be a secret, nor an alias or a tag, which is what YAML makes of a password that starts with `*` or `!`. */
export class YamlError extends Error {
  constructor(
    public readonly file: string,
    public readonly line: number,
    public readonly reason: string,
  ) {
    super(`${file}:${line}: ${reason}`);
  }
}

/**
 * Reads the documents that are not empty, as Kubernetes does. It departs from Go's parser only where that loses data
 * without a word: a key stays as it is written (Go turns the key `y` into `true`), and a key that is repeated with
 * another value is an error.
 *
 * @param aliased what aliases have expanded to so far, where one file is parsed in pieces
 */
export function parse(text: string, file: string, aliased: Aliased = { values: 0, characters: 0 }): YamlDocument[] {
  if (Buffer.byteLength(text) > YAML_LIMITS.bytes) {
    throw new YamlError(file, 1, `is larger than ${YAML_LIMITS.bytes / 2 ** 20} MiB; split it`);
  }
  if (isTooDense(text)) throw new YamlError(file, 1, TOO_DENSE);
  const { source, events } = eventsOf(text.replace(/^\uFEFF/, ''), file);
  return new Reader(source, file, events, aliased).documents();
}

/** What the parser keeps something for: a line, a comma, a bracket or a dash may start an entry, and an escape splits a text. */
const ENTRY = /,?(?:\r\n?|\n)(?: *- )?|[,[{]|[-?][ \t]|\\.|''/g;

export const TOO_DENSE = `has more than ${MEMORY_LIMITS.entries} lines, commas, brackets and escapes; split it, ${MORE_MEMORY}`;

/** Whether parsing a text might fill the heap. The parser holds all of it at once, and cannot be stopped midway. */
export function isTooDense(text: string): boolean {
  if (text.length <= MEMORY_LIMITS.entries) return false;
  const entry = new RegExp(ENTRY);
  let count = 0;
  while (count <= MEMORY_LIMITS.entries && entry.test(text)) count++;
  return count > MEMORY_LIMITS.entries;
}

function parseEvents(text: string): yaml.Event[] {
  return yaml.parseEvents(text, { maxDepth: YAML_LIMITS.depth + 2 });
}

/** The parser's events, and the text that they point into, which has the same lines as the given one. */
export function eventsOf(text: string, file: string, { isMended = false } = {}): { source: string; events: yaml.Event[] } {
  try {
    return { source: text, events: parseEvents(text) };
  } catch (error) {
    if (!(error instanceof yaml.YAMLException)) throw error;
    if (isMended || error.reason !== DEFICIENT_INDENTATION) throw new YamlError(file, (error.mark?.line ?? 0) + 1, reasonOf(error));
  }
  return eventsOf(withFlowIndented(text, parseEvents), file, { isMended: true });
}

const TOO_DEEP = `is nested more than ${YAML_LIMITS.depth} levels deep; flatten it`;
const TOO_MANY_ALIASES = `aliases expand to more than ${YAML_LIMITS.aliasedValues} values or ${YAML_LIMITS.aliasedCharacters} characters; use fewer`;
const BAD_TAG = 'a tag is malformed, does not fit its value or means nothing to Kubernetes; remove it, or quote a value that starts with !';

/** Of the parser's own reasons, only those about tags quote the source. */
function reasonOf({ reason }: yaml.YAMLException): string {
  if (reason === DEFICIENT_INDENTATION) return 'a bracket or quote above is still open; close it, or indent this line';
  if (reason.startsWith('nesting exceeded')) return TOO_DEEP;
  return /\btag\b/.test(reason) ? BAD_TAG : reason;
}

// Each use of `yaml.` goes through a getter, and these are used for every value.
const { EVENT_ID, SCALAR_STYLE, getScalarValue } = yaml;
const TAGGED: Record<string, (value: unknown) => boolean> = {
  '!!null': (value) => value === null,
  '!!bool': (value) => typeof value === 'boolean',
  '!!int': (value) => typeof value === 'bigint' || Number.isInteger(value),
  '!!float': (value) => typeof value === 'number',
};

/** An assignment to `__proto__` would change the map's prototype instead. */
function setEntry(map: Data, key: string, value: unknown): void {
  if (key === '__proto__') Object.defineProperty(map, key, { value, enumerable: true, writable: true, configurable: true });
  else map[key] = value;
}

class Reader {
  private readonly anchors = new Map<string, unknown>();
  private next = 0;
  /** The offset of the latest event that has one. */
  private offset = 0;
  private counted = { offset: 0, line: 1 };

  constructor(
    private readonly source: string,
    private readonly file: string,
    private readonly events: readonly yaml.Event[],
    private readonly aliased: Aliased,
  ) {}

  public documents(): YamlDocument[] {
    const excess = firstAliasBeyond(YAML_LIMITS.aliasedValues - this.aliased.values, this.events, this.source);
    if (excess !== undefined) this.fail(TOO_MANY_ALIASES, excess);

    const documents: YamlDocument[] = [];
    while (this.next < this.events.length) {
      this.next++;
      this.anchors.clear();
      if (this.closes()) continue;
      const line = this.lineAt(this.offsetOf(this.events[this.next]));
      const value = this.node(1);
      this.closes();
      if (value !== null) documents.push({ value, line });
    }
    return documents;
  }

  private node(depth: number): unknown {
    const event = this.take();
    if (depth > YAML_LIMITS.depth) this.tooDeep();
    const anchor = this.anchorOf(event);
    if (event.type === EVENT_ID.ALIAS) {
      if (!this.anchors.has(anchor)) this.fail('an alias follows no complete anchor of its name; quote a value that starts with *');
      return this.copy(this.anchors.get(anchor), depth);
    }
    const tag = event.tagStart < 0 ? '' : this.source.slice(event.tagStart, event.tagEnd);
    let value: unknown;
    if (event.type === EVENT_ID.SCALAR) {
      value = this.scalar(event, tag);
    } else if (tag && !['!', event.type === EVENT_ID.MAPPING ? '!!map' : '!!seq'].includes(tag)) {
      this.fail(BAD_TAG);
    } else {
      value = event.type === EVENT_ID.MAPPING ? this.mapping(depth) : this.sequence(depth);
    }
    if (anchor) this.anchors.set(anchor, value);
    return value;
  }

  private scalar(event: yaml.ScalarEvent, tag: string): unknown {
    const text = getScalarValue(this.source, event);
    if (tag === '' ? event.style !== SCALAR_STYLE.PLAIN : ['!', '!!str', '!!timestamp'].includes(tag)) return text;
    if (tag === '!!binary') return this.binary(text);
    const value = plainScalar(text);
    if (tag && !TAGGED[tag]?.(value)) this.fail(BAD_TAG);
    if (typeof value === 'number' && !Number.isFinite(value)) this.fail('this is a number that JSON cannot hold; quote it');
    return value;
  }

  private binary(base64: string): string {
    const bytes = Buffer.from(base64, 'base64');
    const text = bytes.toString();
    if (Buffer.from(text).toString('base64') !== base64.replace(/\s/g, '')) {
      this.fail('the !!binary value is not UTF-8 text in base64, so JSON cannot hold it; remove the tag');
    }
    return text;
  }

  private sequence(depth: number): unknown[] {
    const items: unknown[] = [];
    while (!this.closes()) items.push(this.node(depth + 1));
    return items;
  }

  private mapping(depth: number): Data {
    const entries: Data = {};
    // The entries that were written out, which are all of them until a merge.
    let written = entries;
    while (!this.closes()) {
      const { key, merges } = this.key();
      const keyOffset = this.offset;
      const value = this.node(depth + 1);
      if (merges) {
        if (written === entries) written = { ...entries };
        // As in Go, a merge overrides the keys above it, and the first map of a list wins.
        for (const map of [value].flat().reverse()) {
          if (!isPlainObject(map)) this.fail('<< takes a map or a list of maps', keyOffset);
          for (const [name, inner] of Object.entries(map)) setEntry(entries, name, inner);
        }
        continue;
      }
      if (Object.hasOwn(written, key) && firstDifference(written[key], value)) {
        this.fail(`the key ${show(key)} is repeated with another value; remove one`, keyOffset);
      }
      if (written !== entries) setEntry(written, key, value);
      setEntry(entries, key, value);
    }
    return entries;
  }

  private key(): { key: string; merges: boolean } {
    const event = this.take();
    const anchor = this.anchorOf(event);
    const aliased = event.type === EVENT_ID.ALIAS ? this.anchors.get(anchor) : undefined;
    if (typeof aliased === 'string') return { key: this.copy(aliased, 0) as string, merges: false };
    if (event.type !== EVENT_ID.SCALAR) this.fail('a key is not text; quote it');
    const key = getScalarValue(this.source, event);
    if (anchor) this.anchors.set(anchor, key);
    return { key, merges: key === '<<' && event.style === SCALAR_STYLE.PLAIN };
  }

  private copy(value: unknown, depth: number): unknown {
    if (depth > YAML_LIMITS.depth) this.tooDeep();
    if (typeof value === 'string') this.aliased.characters += value.length;
    if (++this.aliased.values > YAML_LIMITS.aliasedValues || this.aliased.characters > YAML_LIMITS.aliasedCharacters) {
      this.fail(TOO_MANY_ALIASES);
    }
    if (Array.isArray(value)) return value.map((item) => this.copy(item, depth + 1));
    if (!isPlainObject(value)) return value;
    return Object.fromEntries(
      Object.entries(value).map(([key, inner]) => {
        this.aliased.characters += key.length;
        return [key, this.copy(inner, depth + 1)];
      }),
    );
  }

  private take(): Exclude<yaml.Event, yaml.DocumentEvent | yaml.PopEvent> {
    const event = this.events[this.next++] as ReturnType<Reader['take']>;
    this.offset = this.offsetOf(event);
    return event;
  }

  /** Steps over the end of a collection or document, if that is next. */
  private closes(): boolean {
    const closes = this.events[this.next].type === EVENT_ID.POP;
    if (closes) this.next++;
    return closes;
  }

  private anchorOf({ anchorStart, anchorEnd }: { anchorStart: number; anchorEnd: number }): string {
    return anchorStart < 0 ? '' : this.source.slice(anchorStart, anchorEnd);
  }

  private offsetOf(event: yaml.Event): number {
    if (event.type === EVENT_ID.SCALAR) return Math.max(this.offset, event.valueStart);
    if (event.type === EVENT_ID.ALIAS) return event.anchorStart;
    return 'start' in event ? event.start : this.offset;
  }

  /** Counts on from the last offset that was asked for, so that a stream of many documents takes linear time. */
  private lineAt(offset: number): number {
    let { offset: at, line } = offset < this.counted.offset ? { offset: 0, line: 1 } : this.counted;
    for (; at < offset; at++) if (this.source[at] === '\n') line++;
    this.counted = { offset, line };
    return line;
  }

  private tooDeep(): never {
    this.fail(TOO_DEEP);
  }

  private fail(reason: string, offset: number = this.offset): never {
    throw new YamlError(this.file, this.lineAt(offset), reason);
  }
}
