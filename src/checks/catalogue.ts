// Every check that Keelson has, each under an id of its own. Importing this file loads all the rules.
import { CheckDescription, CONSTRUCT_CHECKS } from './construct-checks';
import { Rule } from './rule';
import { RULES } from './rules';
import { nearMatch } from '../common/near-match';
import { show } from '../common/problems';
import { AWS_WARNINGS } from '../common/warnings';

export interface CatalogueEntry extends CheckDescription {
  readonly id: string;
  /** A rule reads manifests. The others are checks of the cdk8s or the AWS CDK constructs. */
  readonly source: 'rule' | 'cdk8s' | 'aws';
  readonly consequence?: string;
}

/** What synth also reports under a rule's id, since it knows which objects a chart rendered. */
const OF_RENDERED_CHARTS: Readonly<Record<string, string>> = {
  'daemonset-on-fargate': 'Synth also checks that `daemonSet: true` took effect in a rendered chart.',
  'staged-too-early': 'Synth also checks the workloads of a rendered chart.',
};

const ERROR_MARK = '**Error.** ';

function ruleEntry({ id, severity, fatal, summary, consequence }: Rule): CatalogueEntry {
  const more = OF_RENDERED_CHARTS[id];
  return { id, source: 'rule', severity, fatal, summary: more ? `${summary} ${more}` : summary, consequence };
}

function awsEntry([id, text]: [string, string]): CatalogueEntry {
  const severity = text.startsWith(ERROR_MARK) ? 'error' : 'warning';
  return { id: `keelson:${id}`, source: 'aws', severity, summary: text.replace(ERROR_MARK, '') };
}

export const CATALOGUE: readonly CatalogueEntry[] = [
  ...RULES.map(ruleEntry),
  ...Object.entries(CONSTRUCT_CHECKS).map(([id, check]): CatalogueEntry => ({ id, source: 'cdk8s', ...check })),
  ...Object.entries(AWS_WARNINGS).map(awsEntry),
];

/** The remedy for an id that none of these checks has. */
export function suggestionFor(id: string, checks: readonly { readonly id: string }[]): string {
  const ids = checks.map((check) => check.id);
  const near = nearMatch(id, ids);
  const advice = 'use the id at the end of a finding';
  return near ? `${advice}, such as ${show(near)}` : advice;
}

/** Why acknowledging an id in an app has no effect, or nothing if it can have one. */
export function acknowledgementProblem(id: string, appRules: readonly Rule[]): string | undefined {
  const checks = [...appRules, ...CATALOGUE];
  const check = checks.find((candidate) => candidate.id === id);
  if (!check) return `no check has the id ${show(id)}, so acknowledging it does nothing; ${suggestionFor(id, checks)}`;
  return check.fatal ? `${id} is fatal, so acknowledging it does nothing; mend what it reports, and remove the acknowledgement` : undefined;
}
