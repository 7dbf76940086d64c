import { Resource } from '../../../manifest/resource';
import { Probe, search } from '../../../manifest/search';
import { Rule } from '../../rule';

/** With the `u` flag, a surrogate matches only where its other half is missing. */
const UNPRINTABLE = /[\u007f-\u009f\ud800-\udfff\ufffe\uffff]/u;

/** However these are quoted or escaped, kustomize refuses them or loses them on its way through JSON. */
const mangled: Probe = (value, isKey) => {
  if (isKey && value === '<<') return 'the key "<<"';
  const char = typeof value === 'string' && UNPRINTABLE.exec(value)?.[0];
  if (!char) return undefined;
  const code = `U+${char.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`;
  return /\p{Surrogate}/u.test(char) ? `half of a character (${code})` : `the character ${code}`;
};

/** What makes Go's YAML writer quote a text of several lines: a space that ends a line, or a character that it escapes. */
const QUOTED_BY_GO = / ([\n\u2028\u2029]|$)|[^\t\n -~\u00a0-\ud7ff\ue000-\ufefe\uff00-\ufffd]/;

/** kustomize writes an object's own annotations anew, and cannot read back an unquoted block that starts with a tab. */
function tabbedAnnotations({ annotations }: Resource): string[] {
  return Object.entries(annotations)
    .filter(([, text]) => text.startsWith('\t') && text.includes('\n') && !QUOTED_BY_GO.test(text))
    .map(([key]) => key);
}

export const mangledText: Rule = {
  id: 'mangled-text',
  severity: 'error',
  summary:
    'The output has no text that kustomize cannot carry: a C1 control character, half of a surrogate pair, a key named `<<`, or a multi-line annotation that starts with a tab.',
  consequence: 'kustomize would change it or fail',
  *check(snapshot) {
    for (const resource of snapshot.resources.filter(({ stage }) => stage)) {
      for (const { path, why } of search(resource.manifest, mangled)) {
        yield { resource, problem: `has ${why} at ${path}`, remedy: 'remove it, or carry the text as base64' };
      }
      for (const key of tabbedAnnotations(resource)) {
        yield {
          resource,
          problem: `has a tab at the start of a text of several lines at metadata.annotations.${key}`,
          remedy: 'remove the first tab',
        };
      }
    }
  },
};
