import { Arn, ArnFormat, Resource, Stack, Token, TokenComparison } from 'aws-cdk-lib';
import * as kms from 'aws-cdk-lib/aws-kms';
import * as secretsmanager from 'aws-cdk-lib/aws-secretsmanager';
import { Construct } from 'constructs';
import { mayBePartial, nameInPartialArn } from './secret-arn';
import { arn } from '../../common/formats';
import { Format } from '../../common/problems';
import { orToken } from '../core/props';

/** How a rule recognises a secret's events. */
export interface EventMatch {
  /** `byGuessedName` is for the second reading of an ARN that could be partial. */
  readonly by: 'byArn' | 'byName' | 'byGuessedName';
  readonly id: string;
}

/** A secret in Secrets Manager, in the three forms in which a call, a policy and an event name it. */
export interface SecretSource {
  /** For calls. */
  readonly id: string;
  /** For policies. It ends in `-??????` if the suffix is unknown. */
  readonly arnPattern: string;
  /** Whether what was given as a full ARN could be a partial one. */
  readonly mayBePartial?: boolean;
  /** It is empty if the secret's events do not reach this stack's account and region. */
  readonly events: EventMatch[];
  readonly key?: kms.IKey;
}

/** The `!` is in the names of the secrets that AWS manages. */
const literalSecretArn: Format = arn('secretsmanager', 'secret:[\\w/+=.@!-]+-[A-Za-z0-9]{6}', 'the full ARN of a secret');
const BY_NAME = 'which ends in "-" and six characters; if you know only the name, pass Secret.fromSecretNameV2 as secret';

export const fullSecretArn: Format = (value) => {
  if (/^arn:[^:]*:rds:/.test(value)) return 'is the ARN of a database; use that of its secret, MasterUserSecret.SecretArn';
  // The ARN of a secret that was imported by name has tokens only for its partition, region and account.
  if (/:secret:[\w/+=.@!-]+$/.test(value) && !/-[A-Za-z0-9]{6}$/.test(value)) return `is not the full ARN of a secret, ${BY_NAME}`;
  return orToken(literalSecretArn)(value)?.concat(`, ${BY_NAME}`);
};

function isLocal(scope: Construct, { account, region }: { account?: string; region?: string }): boolean {
  const stack = Stack.of(scope);
  const differs = (one: string | undefined, other: string) =>
    one !== undefined && Token.compareStrings(one, other) === TokenComparison.DIFFERENT;
  return !differs(account, stack.account) && !differs(region, stack.region);
}

export function withAnySuffix(partialArn: string): string {
  return `${partialArn}-??????`;
}

export function sourceFromArn(scope: Construct, secretArn: string): SecretSource {
  const local =
    Token.isUnresolved(secretArn) || !secretArn.startsWith('arn:') || isLocal(scope, Arn.split(secretArn, ArnFormat.COLON_RESOURCE_NAME));
  const isAmbiguous = mayBePartial(secretArn);
  const events: EventMatch[] = [{ by: 'byArn', id: secretArn }];
  if (isAmbiguous) events.push({ by: 'byGuessedName', id: nameInPartialArn(secretArn)! });
  return { id: secretArn, arnPattern: secretArn, mayBePartial: isAmbiguous, events: local ? events : [] };
}

export function sourceFromSecret(scope: Construct, secret: secretsmanager.ISecret): SecretSource {
  const local = isLocal(scope, secret.env);
  const { secretFullArn, secretArn, encryptionKey: key } = secret;
  // Seen from another environment, even a secret of this app has an ARN that is made from its name.
  if (secretFullArn && (local || !Resource.isOwnedResource(secret))) {
    return { id: secretFullArn, arnPattern: secretFullArn, events: local ? [{ by: 'byArn', id: secretFullArn }] : [], key };
  }

  const arnPattern = withAnySuffix(secretArn);
  if (!local) return { id: secretArn, arnPattern, events: [], key };
  // Secrets Manager misreads a partial ARN whose name ends in "-" and six characters, so the name is used where it can be.
  // The CDK misreads it too: its `secretName` for `prod/api-secret` is `prod/api`.
  const name = nameInPartialArn(secretArn) ?? secret.secretName;
  return { id: name, arnPattern, events: [{ by: 'byName', id: name }], key };
}
