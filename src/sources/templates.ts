// Tells a template from a manifest. Manifests hold braces and dollars too, in alerts, dashboards and scripts, so what counts is
// where a mark stands: in the YAML's own structure, or in a field that can hold no such text.
import { Data, isPlainObject } from '../common/objects';
import { groupOf, kindOf } from '../manifest/kinds';
import { Resource } from '../manifest/resource';

/** How an action opens in Go, Jinja, ERB, Terraform and their like. */
const ACTION = String.raw`\{\{|\{%|\{#|<%|%\{|\[\[ *[.$-]|\[%`;
/** What envsubst, sed or a pipeline replaces. `${NAME}` is left out, as Flux fills that in and the checks allow for it. */
const VARIABLE = String.raw`\$[A-Z_][A-Z\d_]*\b|^\$[a-z_]\w*$|__[A-Z][A-Z\d_]*__|@[A-Z][A-Z\d_]*@|%[A-Z][A-Z\d_]*%|#\{\w|\(\([\w.-]+\)\)|<[\w -]+>`;

const UNFILLED = new RegExp(`${ACTION}|${VARIABLE}`);
const CONTROL_LINE = /^\s*(\{%|<%|%\{|\{\{-? *(if|range|with|define|include|template)\b)/;
const STATEMENT_LINE = new RegExp(String.raw`^\s*(?:${ACTION}|\$\{[^}]*\}\s*(?:$|:)|\$[A-Z_]+\s*$)`);
/** A value that starts with a mark, or has one inside brackets, is no YAML, or not the YAML that was meant. */
const BARE_VALUE = new RegExp(String.raw`(?:: |^\s*- )\s*(?:${ACTION}|@@?[\w.]+@|%\w+%|#\{\w|[[{].*(?:\$\{|\{\{))`);
/** An action may hold what YAML takes for its own, such as quotes or a colon. */
const ACTION_WITH_SYNTAX = /(?:\{\{|\$\{)[^{}]*(?:"|: | #)[^{}]*\}/;
const HELM_VALUE = /\{\{[^{}]*\.(Values|Release|Chart)\b/;
const YTT = /(^|\s)#@( |overlay\/|data\/|yaml\/)/;
const YTT_CODE = /^\s*#@( (load\(|def |if\b|for\b|\w+ = )|overlay\/|data\/|yaml\/)|(:|^\s*-) +#@ /;

const OPENS_BLOCK = /(?:: |- )\s*(?:[&!]\S+ +)*[|>][-+\d]*\s*(?:#.*)?$/;
const QUOTED = /(?<=^|[\s[{,:])(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*')(?=\s*(?:$|[,:\]}#]))/g;
/** No line of a template is as long, and a search of one that is would be slow. */
const LONGEST_LINE = 2000;

/** Their controllers fill braces in, so braces without quotes are a slip in a manifest. */
const HAS_OWN_BRACES =
  /^kind: *(PrometheusRule|VMRule|AlertmanagerConfig|ApplicationSet|(Cluster|Cron)?Workflow(Template)?|(Cluster)?AnalysisTemplate|(Cluster)?ExternalSecret|(Cluster)?Policy)\s*$/m;

/** The fields of Kubernetes' and Istio's kinds that name something. */
const NAMING_FIELD = /^(name|namespace|image|hosts?|labels|matchLabels|selector|[a-z]\w*Name)$/;
const FREE_TEXT = new Set(['annotations', 'data', 'stringData', 'env', 'parameters', 'configPatches', 'values', 'versions']);

/** These hold ids and settings, where others may hold a template for some controller. */
const CLOUD_ANNOTATION = /^(alb\.ingress\.kubernetes\.io|service\.beta\.kubernetes\.io|eks\.amazonaws\.com|iam\.gke\.io)\//;
const ONLY_A_MARK = /^(\$[A-Z_][A-Z\d_]*|\{\{[^{}]*\}\}|__\w+__|<[\w -]+>)$/;

/** Whether a template's marks may be why a text is no manifest. */
export function hasTemplateSyntax(text: string): boolean {
  const hasOwnBraces = HAS_OWN_BRACES.test(text);
  for (const line of structuralLines(text)) {
    if (YTT_CODE.test(line)) return true;
    const bare = line.replace(QUOTED, '""').replace(/(^|\s)#(?!\{).*/, '');
    if (CONTROL_LINE.test(bare) || HELM_VALUE.test(bare)) return true;
    if (hasOwnBraces && !/^ {0,2}name(space)?:/.test(bare)) continue;
    if (STATEMENT_LINE.test(bare) || BARE_VALUE.test(bare) || ACTION_WITH_SYNTAX.test(bare)) return true;
  }
  return false;
}

/** Whether a text that could be read as manifests is a template all the same. */
export function isUnrendered(text: string, objects: readonly { readonly manifest: Data }[]): boolean {
  // To YAML, ytt's code is comments.
  if (YTT.test(text) && [...structuralLines(text)].some((line) => YTT_CODE.test(line))) return true;
  return objects.some(({ manifest }) => hasUnfilledName(manifest));
}

/** Whether a field has the wrong type or form because it is yet to be filled in. */
export function hasUnfilledField({ manifest, misfits, flaws, annotations }: Resource): boolean {
  if (Object.entries(annotations).some(([key, value]) => CLOUD_ANNOTATION.test(key) && ONLY_A_MARK.test(value))) return true;

  const badValues = flaws.filter(({ type }) => type === 'invalid-value' || type === 'unlisted-value');
  return [...misfits, ...badValues].some(({ path }) => {
    const value = path.reduce((parent: Data | undefined, step) => parent?.[step], manifest) as unknown;
    // YAML reads `[[ .Replicas ]]` as lists.
    if (Array.isArray(value)) return Array.isArray(value[0]) && /^[.$]/.test(value[0][0]);
    return typeof value === 'string' && (UNFILLED.test(value) || /\$[{(]/.test(value));
  });
}

/** The lines outside block scalars, whose text is the manifest's own business. */
function* structuralLines(text: string): Iterable<string> {
  let blockIndent = Infinity;
  for (const [line] of text.matchAll(/^.+$/gm)) {
    const indent = line.search(/\S/);
    if (indent < 0 || indent > blockIndent) continue;
    const start = line.slice(0, LONGEST_LINE);
    blockIndent = OPENS_BLOCK.test(start) ? indentOfKey(start) : Infinity;
    yield line.length > LONGEST_LINE ? start.replace(/["'].*/, '') : line;
  }
}

function indentOfKey(line: string): number {
  return /^\s*- +[|>]/.test(line) ? line.search(/\S/) : line.search(/[^\s-]/);
}

function hasUnfilledName(manifest: Data): boolean {
  const isOfKubernetes = /^[^.]*$|\.k8s\.io$|\.istio\.io$/.test(groupOf(kindOf(manifest)));
  if (isUnfilled(manifest.apiVersion) || isUnfilled(manifest.kind)) return true;
  return namesUnfilled(isOfKubernetes ? manifest : manifest.metadata, false);
}

/** @param isName whether the value lies in a field that names something */
function namesUnfilled(value: unknown, isName: boolean): boolean {
  if (Array.isArray(value)) return value.some((item) => namesUnfilled(item, isName));
  if (!isPlainObject(value)) return isName && isUnfilled(value);
  return Object.entries(value).some(([key, inner]) => !FREE_TEXT.has(key) && namesUnfilled(inner, isName || NAMING_FIELD.test(key)));
}

function isUnfilled(value: unknown): boolean {
  return typeof value === 'string' && UNFILLED.test(value);
}
