// What the AWS CDK constructs say of their own props, by id. Only these ids compile, and the catalogue in src/checks takes
// them in, so none goes undocumented.

/** Each id is prefixed with `keelson:`. */
export const AWS_WARNINGS = {
  'adopted-rights-dropped': "An adopted group's role loses permissions that its plan does not grant.",
  'boundary-withholds': "An appliance's permissions boundary does not allow an action that its plan or its function uses.",
  'egress-missing': "No egress rule leads to something that an appliance's plan needs.",
  'github-packages': "GitHub Packages does not take an app's tokens.",
  'hibernation-root-size': "A hibernated pool's root volume is likely too small to hold the memory.",
  'hook-continues': "A launch hook's default result is `CONTINUE`.",
  'immutable-security-group': "An appliance's security groups are immutable, so Keelson cannot admit a front or a wake proxy.",
  'imported-volume-key': "A group's volume has a key whose policy Keelson cannot write. It must admit Auto Scaling's service-linked role.",
  'malformed-prop':
    '**Error.** A prop that takes an object or a list has something else, as in `quota: true`. For `false` it is a warning.',
  'misspelt-prop':
    '**Error.** A name looks like a misspelling of a prop that is not set: it differs by case, underscores, one letter or two swapped letters.',
  'no-public-address': 'An appliance is in a public subnet without a public address, so it has no route to AWS.',
  'secret-in-other-environment': 'A synced secret is in another account or region, so a change arrives only with the scheduled resync.',
  'single-private-subnet': 'Only one private subnet is tagged, and an ALB needs two zones.',
  'single-public-subnet': 'Only one public subnet is tagged, and an ALB needs two zones.',
  'unknown-github-permission': 'Keelson does not know a permission. Its name follows the id, after a colon.',
  'unknown-prop':
    "A nested object or a method's options have a name that is not a prop. Or a prop is outside the nested object that it belongs in.",
} as const;

export type AwsWarningId = keyof typeof AWS_WARNINGS;
