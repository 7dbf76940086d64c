// Reads a variable, a command line or a configuration file of any format as a row of words, each with the key that it is given under.

/** One word of a text, and what the text around it says that it is. Keys are in lower case, with spaces between their parts. */
export interface Word {
  readonly text: string;
  /** The word before it, or before the list that it is in; else the key of the lines that it is indented under. */
  readonly key: string;
  /** The key of the lines that it is indented under, or the name of the variable. */
  readonly parent: string;
  /** The first word of its statement, such as a program or one of nginx's directives. */
  readonly verb: string;
  /** The same for words that stand side by side in one mapping or section, and `0` at the top. */
  readonly block: string;
  /** Whether a value is assigned to it, as in `"orders": 1`. */
  readonly isKey: boolean;
  /** Whether a comma joins it to the word before. */
  readonly continuesList: boolean;
}

const BLOCK_COMMENT = /<!--[^]*?(?:-->|$(?![^]))|^[ \t]*\/\*[^]*?(?:\*\/|$(?![^]))/gm;
const LINE_COMMENT = /(?:^|\s)(?:#|\/\/).*|^\s*(?:;|! |-- ).*/;
const WORD_OR_MARK = /[^\s"'`<>()[\]{},;|&=\\:][^\s"'`<>()[\]{},;|&=\\]*|[,;|&(`{}]/g;
const STATEMENT_END = /^[;|&(`]$/;
const SHELL_KEYWORD = /^(if|then|else|elif|until|while|do|exec|export|!)$/;
const SECTION = /^\s*\[+([\w. "-]+)\]+\s*$/;

interface Block {
  readonly indent: number;
  readonly key: string;
  readonly id: number;
}

/** `spring.redis.host`, `REDIS_HOST` and `--redisHost` all end in `redis host`. */
export function keyOf(text: string): string {
  const parted = text.replace(/([a-z0-9])([A-Z])/g, '$1 $2').toLowerCase();
  return parted.replace(/[^a-z0-9]+/g, ' ').trim();
}

/** @param name of the variable or the file */
export function* wordsIn(text: string, name: string): Iterable<Word> {
  let blocks: Block[] = [{ indent: -1, key: keyOf(name), id: 0 }];
  let count = 0;
  for (const written of text.replace(BLOCK_COMMENT, '').replace(/\\\n/g, ' ').split('\n')) {
    const line = withoutLogins(written).replace(LINE_COMMENT, '');
    const indent = line.search(/\S/);
    if (indent < 0) continue;
    count += 2;
    const section = SECTION.exec(line);
    if (section) {
      blocks = [{ indent: -1, key: keyOf(section[1]), id: count }];
      continue;
    }

    // YAML lets the items of a list stand directly under its key.
    const isItem = line.startsWith('- ', indent);
    const depth = isItem ? indent + 0.5 : indent;
    while (blocks.at(-1)!.indent >= depth) blocks.pop();
    if (isItem) blocks.push({ indent: depth, key: blocks.at(-1)!.key, id: count - 1 });

    const around = blocks.at(-1)!;
    const words = wordsOfLine(line, count, around);
    yield* words;
    blocks.push({ indent: isItem ? indent + 2 : indent, key: words[0]?.verb ?? around.key, id: count });
  }
}

function wordsOfLine(line: string, lineId: number, { key: parent, id }: Block): Word[] {
  const words: Word[] = [];
  /** Where the braces stand that are open. */
  const braces: number[] = [];
  let verb: string | undefined;
  let isFlagVerb = false;
  let key = parent;
  let previous: Word | undefined;
  let continuesList = false;
  for (const { 0: token, index = 0 } of line.matchAll(WORD_OR_MARK)) {
    if (token === '{') braces.push(index);
    if (token === '}') braces.pop();
    if (token === ',') continuesList = previous !== undefined;
    if (STATEMENT_END.test(token)) verb = undefined;
    if (!/\w|\uFFFD/.test(token) || (!verb && SHELL_KEYWORD.test(token))) continue;

    // An address is no key, so those that follow it keep its key.
    if (previous && !continuesList && !/:[\d/]/.test(previous.text)) key = keyOf(previous.text.replace(/^-D/, ''));
    // Arguments without their program start with a flag, which says nothing of the flags after it.
    if (isFlagVerb && token.startsWith('-')) verb = undefined;
    if (verb === undefined) isFlagVerb = token.startsWith('-');
    verb ??= keyOf(token.replace(/^\/.*\//, ''));
    const end = index + token.length;
    const isKey = /^["']? ?[:=]/.test(line.slice(end, end + 3));
    const block = braces.length > 0 ? `${id} ${lineId} ${braces.at(-1)}` : String(id);
    previous = { text: token, key, parent, verb, block, isKey, continuesList };
    words.push(previous);
    continuesList = false;
  }
  return words;
}

/** Drops each URL's login and query before anything else reads the line, so that no part of them can be taken for a host. */
function withoutLogins(line: string): string {
  if (!line.includes('@') && !line.includes('?')) return line;
  return line
    .replace(/(?<![^\s"'=])[^\s"'=]*@tcp\(([^()\s]*)\)[^\s"']*/g, 'mysql://$1')
    .replace(/(https?)?:\/\/((?:(?!:\/\/)[^\s"])*)@/g, (whole, web: string | undefined, login: string) =>
      isPath(login, web !== undefined) ? whole : `${web ?? ''}://`,
    )
    .replace(/(:\/\/(?:(?!:\/\/)[^\s"'?])*)\?[^\s"']*/g, '$1');
}

/** Whether the text before an `@` is a host with a path or with parameters, rather than a login. */
function isPath(text: string, isWeb: boolean): boolean {
  return /^[\w.-]+(:\d+)?[/?;]/.test(text) && (isWeb || text.includes('='));
}
