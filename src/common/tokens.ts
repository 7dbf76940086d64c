/** How the AWS CDK encodes a value that only CloudFormation knows: as a string, or as an element of a list. */
const CDK_TOKEN = /[$#]\{Token\[[^\]]*\]\}/;
/** It encodes a number as a double close to -1.888e289, which may have been made text. */
const CDK_NUMBER = /-1\.888\d+e\+289/;
/** What @cdk8s/awscdk-resolver writes in place of a value that it could not fetch. */
const FAILED_LOOKUP = 'Failed fetching value for output';
/** Every key and value of every manifest is searched, so one pass tells that a text is none of the three. */
const ANY_PLACEHOLDER = new RegExp(`${CDK_TOKEN.source}|${CDK_NUMBER.source}|${FAILED_LOOKUP}`);

function isPlaceholder(value: unknown): boolean {
  if (typeof value === 'string') return ANY_PLACEHOLDER.test(value);
  return typeof value === 'number' && value < -1.888e289 && value > -1.889e289;
}

/** Says why a value is a placeholder that must not reach a cluster, or nothing if it is real. */
export function placeholderProblem(value: unknown): string | undefined {
  if (!isPlaceholder(value)) return undefined;
  if (String(value).includes(FAILED_LOOKUP)) {
    return 'is the text that the AWS CDK resolver leaves when it cannot read a stack output; deploy that stack first, and synthesize with credentials for its account';
  }
  return 'is an AWS CDK token, which only CloudFormation can resolve; make it a stack output and read it from the file that `cdk deploy --outputs-file` writes, or give the app a resolver';
}
