// Regular expressions as Envoy, CEL and Rego read them. Unlike JavaScript's, they take linear time on any input.
import type { RE2JS } from 're2js';
import { memoize } from './memoize';

const compile = memoize((pattern: string): RE2JS | Error => {
  // Loaded on first use, since most programs have no regular expression.
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  const { RE2JS: Compiler } = require('re2js') as typeof import('re2js');
  try {
    return Compiler.compile(pattern);
  } catch (error) {
    return error as Error;
  }
});

function compiled(pattern: string): RE2JS {
  const result = compile(pattern);
  if ('message' in result) throw result;
  return result;
}

/** Why RE2 refuses a pattern, if it does. The other functions throw for such a pattern. */
export function regexProblem(pattern: string): string | undefined {
  const result = compile(pattern);
  return 'message' in result ? result.message.replace('error parsing regexp: ', '') : undefined;
}

export function matchesWhole(pattern: string, text: string): boolean {
  return compiled(pattern).matches(text);
}

/** Whether the pattern matches anywhere in the text. */
export function occursIn(pattern: string, text: string): boolean {
  return compiled(pattern).matcher(text).find();
}

export function hasNamedGroup(pattern: string): boolean {
  return Object.keys(compiled(pattern).namedGroups()).length > 0;
}

/** Replaces every match. In the replacement, `\1` is the first group, `\0` the whole match and `\\` a backslash. */
export function replaceMatches(pattern: string, text: string, replacement: string): string {
  const matcher = compiled(pattern).matcher(text);
  let result = '';
  let copiedUpTo: number | undefined;
  while (matcher.find()) {
    // RE2 passes over an empty match that touches the match before it.
    if (matcher.end() === copiedUpTo) continue;
    const group = (index: number) => (index <= matcher.groupCount() ? (matcher.group(index) ?? '') : '');
    result += text.slice(copiedUpTo ?? 0, matcher.start());
    result += replacement.replace(/\\([\d\\])/g, (_, escaped) => (escaped === '\\' ? escaped : group(Number(escaped))));
    copiedUpTo = matcher.end();
  }
  return result + text.slice(copiedUpTo ?? 0);
}

/** A pattern that matches only this text. */
export function escapeRegex(literal: string): string {
  return literal.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}
