// Go, unlike the specification, lets a line inside brackets or quotes have any indentation, and charts rely on that.
// Spaces mean nothing there, so such lines are indented until the parser takes them. Every line keeps its number.
import * as yaml from 'js-yaml';

export const DEFICIENT_INDENTATION = 'deficient indentation';

const PADDING = ' '.repeat(16);
const CLOSING_LINE = /^ *[\]}]/gm;
/** Each attempt reads a document again. This bounds the characters that are read in vain. */
const MOST_REREAD = 2 ** 27;

type Parser = (text: string) => yaml.Event[];

/** A text that Go reads the same, and that the parser takes if only indentation stood in its way. */
export function withFlowIndented(text: string, parser: Parser): string {
  let allowance = MOST_REREAD;
  const attempt = (source: string): yaml.Event[] | yaml.YAMLException => {
    try {
      return parser(source);
    } catch (error) {
      if (!(error instanceof yaml.YAMLException)) throw error;
      allowance -= source.length;
      return error;
    }
  };

  const mend = (document: string): string => {
    let source = withClosersIndented(document, attempt);
    while (allowance > 0) {
      const result = attempt(source);
      if (Array.isArray(result) || result.reason !== DEFICIENT_INDENTATION) break;
      const position = result.mark?.position ?? 0;
      const start = source.lastIndexOf('\n', position - 1) + 1;
      if (/^(---|\.\.\.|$)/.test(source.slice(start, start + 3))) break;
      source = source.slice(0, start) + ' '.repeat(Math.max(PADDING.length, position - start)) + source.slice(start);
    }
    return source;
  };
  return text
    .split(/^(?=---\s)/m)
    .map(mend)
    .join('');
}

/** Most such lines close a bracket, so those are all tried at once. Within a block scalar they are text, and stay as they are. */
function withClosersIndented(document: string, attempt: (source: string) => yaml.Event[] | yaml.YAMLException): string {
  const indented = document.replace(CLOSING_LINE, `${PADDING}$&`);
  if (indented === document) return document;
  const events = attempt(indented);
  if (!Array.isArray(events)) return document;

  const pieces: string[] = [];
  let done = 0;
  for (const event of events) {
    if (event.type !== yaml.EVENT_ID.SCALAR || !isBlock(event) || event.valueStart < done) continue;
    const block = indented.slice(event.valueStart, event.valueEnd);
    pieces.push(indented.slice(done, event.valueStart), block.replace(/^ {16}(?= *[\]}])/gm, ''));
    done = event.valueEnd;
  }
  return pieces.join('') + indented.slice(done);
}

function isBlock({ style }: yaml.ScalarEvent): boolean {
  return style === yaml.SCALAR_STYLE.LITERAL_BLOCK || style === yaml.SCALAR_STYLE.FOLDED_BLOCK;
}
