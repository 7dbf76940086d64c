import { parseArgs } from 'util';
import { reviewJson } from './json';
import { reviewMarkdown } from './markdown';
import { Review, reviewOf } from './review';
import { reviewText } from './text';
import { withoutLogins } from '../../analysis/diff/secrecy';
import { show } from '../../common/problems';
import { readVersions } from '../../sources/versions';
import { CLUSTER_OPTIONS, inputOptionsOf, reasonsIn } from '../check-options';
import { policyOf } from '../report';

const FORMATS: ReadonlyMap<string, (review: Review) => string> = new Map(
  Object.entries({ text: reviewText, markdown: reviewMarkdown, json: reviewJson }),
);

/** `keelson diff`. Returns the exit code. */
export function diffCommand(args: string[]): number {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { ...CLUSTER_OPTIONS, format: { type: 'string', default: 'text' }, acknowledge: { type: 'string', multiple: true } },
  });
  if (positionals.length !== 2) throw new Error('diff needs two versions; usage: keelson diff OLD NEW');
  const url = positionals.find((given) => given.includes('://'));
  if (url) throw new Error(`${show(withoutLogins(url))} is a URL, and diff fetches nothing; clone it, and name a folder or a Git ref`);
  const format = FORMATS.get(values.format);
  if (!format) throw new Error(`there is no format ${show(values.format)}; use one of ${[...FORMATS.keys()].join(', ')}`);
  const reasons = acknowledgedChecks(values.acknowledge);

  const review = reviewOf(readVersions(positionals[0], positionals[1], inputOptionsOf(values)), reasons);
  console.log(format(review));
  return review.isRisky ? 1 : 0;
}

function acknowledgedChecks(given: string[] | undefined): ReadonlyMap<string, string> {
  const acknowledgements = reasonsIn(given);
  try {
    return policyOf(undefined, acknowledgements).reasons;
  } catch (error) {
    throw new Error(`${(error as Error).message}. Only the findings of \`keelson check\` can be acknowledged, and not what a change does`);
  }
}
