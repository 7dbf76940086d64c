import { setTimeout as sleep } from 'timers/promises';
import { DescribeSecretCommand, GetSecretValueCommand, SecretsManagerClient } from '@aws-sdk/client-secrets-manager';
import { SyncSpec } from './spec';
import { codeOf, isDenied } from '../../core/handler/failure';
import { CLIENT_SETTINGS, Retrier } from '../../core/handler/retry';
import { mayBePartial, nameInPartialArn } from '../secret-arn';

/** The current version of a secret in Secrets Manager. */
export interface SourceVersion {
  readonly arn: string;
  readonly versionId: string;
  /** In milliseconds since the epoch. */
  readonly createdAt: number;
  readonly value: string | Buffer;
}

/** What is known of the version that should be current. */
export interface Expectation {
  /** The version that an event announced, and when. */
  readonly announced?: { versionId: string; at: number };
  /** When the version that was last synced was created. */
  readonly lastCreatedAt?: number;
}

/** The region in an ARN; a bare name is in the function's own. */
export function regionOf(arnOrName: string): string | undefined {
  return arnOrName.startsWith('arn:') ? arnOrName.split(':')[3] : undefined;
}

function accountOf(arn: string): string | undefined {
  return arn.split(':')[4];
}

export class Source {
  private readonly client: SecretsManagerClient;
  private readonly secretId: string;
  /** A name reaches only the secrets of the function's own account. */
  private readonly isInOwnAccount: boolean;

  constructor(
    { SecretId, RoleArn }: SyncSpec,
    private readonly retrier: Retrier,
  ) {
    this.client = new SecretsManagerClient({ ...CLIENT_SETTINGS, region: regionOf(SecretId) });
    this.secretId = SecretId;
    this.isInOwnAccount = accountOf(SecretId) === accountOf(RoleArn);
  }

  /**
   * Reads the current version. An event is only a nudge, since events repeat and overtake each other. But reads are
   * eventually consistent, so one that contradicts a fresh event, or that goes back in time, is repeated first.
   */
  public async read({ announced, lastCreatedAt = 0 }: Expectation): Promise<SourceVersion> {
    const settleMs = (this.retrier.seconds * 1000) / 3;
    const pauseMs = settleMs / 10;
    const patience = announced ? Math.min(announced.at, Date.now()) + settleMs : 0;
    let version = await this.readOnce();
    while (version.versionId !== announced?.versionId && Date.now() < patience) {
      await sleep(pauseMs);
      version = await this.readOnce();
    }
    if (version.createdAt >= lastCreatedAt) return version;
    await sleep(pauseMs);
    return this.readOnce();
  }

  public async tags(): Promise<Map<string, string>> {
    const { Tags = [] } = await this.retrier.aws(`describe the secret ${this.secretId}`, () =>
      this.byArnOrName((SecretId) => this.client.send(new DescribeSecretCommand({ SecretId }))),
    );
    return new Map(Tags.map(({ Key, Value }) => [Key!.toLowerCase(), Value!]));
  }

  private async readOnce(): Promise<SourceVersion> {
    const get = (SecretId: string) => this.client.send(new GetSecretValueCommand({ SecretId, VersionStage: 'AWSCURRENT' }));
    const arnAdvice = mayBePartial(this.secretId) && !this.isInOwnAccount ? '; if this ARN lacks its random suffix, give the full one' : '';
    const found = await this.retrier.aws(`read the secret ${this.secretId}`, () => this.byArnOrName(get), {
      denied: "check that its resource policy and the policy of its KMS key admit the function's role",
      DecryptionFailure: 'check that its KMS key is enabled',
      ResourceNotFoundException: `it does not exist, or has no value yet${arnAdvice}`,
      InvalidRequestException: 'it may be scheduled for deletion',
    });
    return {
      arn: found.ARN!,
      versionId: found.VersionId!,
      createdAt: found.CreatedDate?.getTime() ?? 0,
      value: found.SecretString ?? Buffer.from(found.SecretBinary!),
    };
  }

  /** Secrets Manager takes the end of `…:secret:prod/api-secret` for the random suffix, and finds that secret only by name. */
  private async byArnOrName<T>(call: (secretId: string) => Promise<T>): Promise<T> {
    try {
      return await call(this.secretId);
    } catch (notFound) {
      if (codeOf(notFound) !== 'ResourceNotFoundException' || !mayBePartial(this.secretId) || !this.isInOwnAccount) throw notFound;
      // The name is not granted if the program said that the ARN is complete.
      return call(nameInPartialArn(this.secretId)!).catch((error) => Promise.reject(isDenied(error) ? notFound : error));
    }
  }
}
