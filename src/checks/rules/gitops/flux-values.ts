import { HELM_RELEASE } from '../../../manifest/kinds';
import { Rule } from '../../rule';

/**
 * The Secret's text is out of sight, so its name must do. Half of all generated passwords of 32 printable characters have a comma or
 * a backslash, and nearly all JSON has. Tokens, hosts and user names have neither.
 */
const PUNCTUATED = /(pass(word|wd|phrase)?|pwd|secret|credentials?|dsn|connection.?string|json)$/i;

export const fluxValueNotLiteral: Rule = {
  id: 'flux-value-not-literal',
  severity: 'warning',
  summary: 'Flux passes a password or JSON from `valuesFrom` to the chart unchanged, and does not parse it as `helm --set` would.',
  consequence: 'Flux would drop each backslash from it, and a comma would fail the release with part of the value in its status',
  *check(snapshot) {
    for (const resource of snapshot.ofKind(HELM_RELEASE)) {
      for (const { kind, name, valuesKey = '', targetPath, literal } of resource.spec.valuesFrom ?? []) {
        if (!targetPath || literal) continue;
        if (!PUNCTUATED.test(targetPath) && !PUNCTUATED.test(valuesKey)) continue;
        yield {
          resource,
          problem: `reads ${targetPath} from ${kind} ${name} as helm --set would`,
          remedy:
            "on Flux 2.9 or later, give Delivery.flux that version, or set literal: true in YAML; before that, name the Secret in the chart's " +
            'own value, such as existingSecret, or keep a YAML document in it and drop targetPath',
        };
      }
    }
  },
};
