// The API server and opa read patterns with Go's RE2. This refuses what depends on the version of Go or of Unicode.
import { hasNamedGroup, regexProblem } from '../../common/re2';

const MAX_LENGTH = 1000;

const QUOTED_TEXT_OR_ESCAPE = /\\Q.*?(?:\\E|$)|\\x\{|\\./gs;
const CHARACTER_SET = /\[\^?\]?[^\]]*\]/g;
const IGNORE_CASE = /\(\?[msU-]*i/g;
/** The start of a code that may lie beyond Latin-1, in hexadecimal or octal. */
const WIDE_CODE = /^\\(x\{|[4-7])/;

/** Why a guardrail cannot have this pattern, in words that follow the quoted pattern. */
export function patternProblem(pattern: string): string | undefined {
  if (pattern.length > MAX_LENGTH) return `has ${pattern.length} characters; use at most ${MAX_LENGTH}`;
  const syntaxProblem = regexProblem(pattern);
  if (syntaxProblem) return `is not an RE2 expression (${syntaxProblem}); ${remedyFor(syntaxProblem)}`;
  if (hasNamedGroup(pattern)) return 'has a named group, which the engines do not read alike; use (...)';
  return escapeProblem(pattern) ?? ignoreCaseProblem(pattern);
}

function remedyFor(syntaxProblem: string): string {
  if (syntaxProblem.startsWith('invalid repeat count')) {
    return 'put the smaller count first, and keep the product of nested counts within 1000';
  }
  if (syntaxProblem.startsWith('invalid character class range')) return 'put the lower character first, or write \\- for a hyphen';
  return 'write a backslash before punctuation that stands for itself, and use no lookaround or backreference';
}

function escapeProblem(pattern: string): string | undefined {
  for (const [escape] of pattern.matchAll(QUOTED_TEXT_OR_ESCAPE)) {
    if (escape === '\\p' || escape === '\\P') {
      return `has ${escape}, whose characters depend on each engine's version of Unicode; list the characters in [...]`;
    }
    if (WIDE_CODE.test(escape)) return `has a character code that starts with ${escape}; write the character itself`;
  }
  return undefined;
}

function ignoreCaseProblem(pattern: string): string | undefined {
  const structure = pattern.replace(QUOTED_TEXT_OR_ESCAPE, '_').replace(CHARACTER_SET, '_');
  const flags = [...structure.matchAll(IGNORE_CASE)];
  if (flags.length === 0) return undefined;
  // Versions of Go differ on alternatives of which only some ignore case.
  const coversWholePattern = flags.length === 1 && /^\(\?[imsU]+\)/.test(structure) && flags[0].index === 0;
  if (!coversWholePattern) return 'sets the flag i for only a part; put (?i) at the very start, or list both cases, as in [aA]';
  if (/\P{ASCII}/u.test(pattern)) {
    return "ignores the case of characters beyond ASCII, which depends on each engine's version of Unicode; remove (?i) and list both cases in [...]";
  }
  return undefined;
}
