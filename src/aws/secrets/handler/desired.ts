import { createHash } from 'crypto';
import { connectionDetails, connectionUrl } from './database';
import { lookUpIn, parseFields, SecretData, shape, wholeValue } from './shape';
import { Expectation, Source } from './source';
import { SyncSpec } from './spec';
import { Retrier } from '../../core/handler/retry';

/** What the Kubernetes Secret should hold now. */
export interface Desired {
  readonly data: SecretData;
  readonly sourceArn: string;
  readonly versionId: string;
  readonly createdAt: number;
  /** A digest of the props that make `data` out of the source. */
  readonly shapeId: string;
  /** A digest of all that went into `data` but the value itself, which a digest would open to guessing. It is stored. */
  readonly inputs: string;
}

function digest(parts: unknown[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex');
}

export async function desiredState(spec: SyncSpec, expectation: Expectation, retrier: Retrier): Promise<Desired> {
  const source = new Source(spec, retrier);
  const version = await source.read(expectation);
  const result = (data: SecretData, ...lookedUp: unknown[]): Desired => ({
    data,
    sourceArn: version.arn,
    versionId: version.versionId,
    createdAt: version.createdAt,
    shapeId: digest([spec.KeyMapping, spec.Templates, spec.ValueKey, spec.Database]).slice(0, 12),
    inputs: digest([version.versionId, spec.KeyMapping, spec.Templates, spec.ValueKey, lookedUp]),
  });
  if (spec.ValueKey) return result(wholeValue(spec.ValueKey, version));

  const stored = parseFields(version);
  if (!spec.Database) return result(shape(spec, stored, lookUpIn(stored, version.arn)));

  const details = await connectionDetails(stored, source, retrier);
  const fields = new Map([...details, ...stored]);
  const field = lookUpIn(fields, version.arn);
  return result(
    shape(spec, fields, (key) => (key === 'url' ? connectionUrl(field, fields) : field(key))),
    ...details,
  );
}
