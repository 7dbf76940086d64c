import * as bigquery from '#imports/bigquery.cnrm.cloud.google.com';
import { Construct } from 'constructs';
import { BigQueryAccess, BigQueryDatasetProps } from './dataset-props';
import { bigQueryId, MAX_EXPIRY_SECONDS, millisecondsOf, underscored } from './formats';
import { matching, text } from '../../common/formats';
import { Format, Problems } from '../../common/problems';
import { seconds, secondsOf } from '../../k8s/core';
import { checkSpelling } from '../../k8s/core/props';
import { kmsKey } from '../formats';
import { region, Site } from '../site';

const DAY = 86400;
const ROLES = { owners: 'OWNER', writers: 'WRITER', readers: 'READER' } as const;
const LISTS = Object.keys(ROLES) as (keyof BigQueryAccess)[];

const location: Format = (name) =>
  name === 'US' || name === 'EU' || !region(name) ? undefined : 'is not US, EU or a region such as europe-west1';
const member = matching(
  /^(user|group|serviceAccount):[^\s@:]+@[^\s@:]+$/,
  'a member such as group:analysts@example.com; start with user:, group: or serviceAccount:',
);
const timeTravel: Format = (duration) =>
  seconds(2 * DAY, 7 * DAY)(duration) || secondsOf(duration) % DAY ? 'is not a Duration of 2 to 7 whole days' : undefined;

/** A BigQuery dataset. */
export class BigQueryDataset extends Construct {
  /** The id of the dataset in BigQuery. */
  public readonly datasetId: string;

  /** The id of its project. */
  public readonly project: string;

  /** Where its data is kept. */
  public readonly location: string;

  /** The name of its Kubernetes object. */
  public readonly name: string;

  /** The namespace of its Kubernetes object, and of those of its tables and jobs. */
  public readonly namespace?: string;

  /** Whether it is abandoned, rather than deleted, when its object leaves Git. */
  public readonly retain: boolean;

  constructor(scope: Construct, id: string, props: BigQueryDatasetProps) {
    super(scope, id);
    checkSpelling(this, 'gcp.BigQueryDatasetProps', props);
    const problems = new Problems(this.node.path);
    const site = new Site(this, props, problems, bigQueryId, underscored);
    check(problems, props);
    problems.throwIfAny();

    const { access } = props;
    site.emit(
      'Resource',
      bigquery.BigQueryDataset.manifest({
        spec: {
          projectRef: { external: site.project },
          location: props.location,
          description: props.description,
          access: access && LISTS.flatMap((list) => (access[list] ?? []).map((who) => accessEntry(ROLES[list], who))),
          defaultTableExpirationMs: millisecondsOf(props.defaultTableExpiration),
          maxTimeTravelHours: String((props.timeTravel ? secondsOf(props.timeTravel) : 7 * DAY) / 3600),
          defaultEncryptionConfiguration: props.kmsKeyName ? { kmsKeyRef: { external: props.kmsKeyName } } : undefined,
        },
      }),
    );
    this.datasetId = site.resourceId;
    this.project = site.project;
    this.location = props.location;
    this.name = site.name;
    this.namespace = site.namespace;
    this.retain = props.retain ?? true;
  }
}

function accessEntry(role: string, who: string): bigquery.BigQueryDatasetSpecAccess {
  const [kind, email] = who.split(':');
  return kind === 'group' ? { role, groupByEmail: email } : { role, userByEmail: email };
}

function check(problems: Problems, props: BigQueryDatasetProps): void {
  const hasLocation = problems.require('location', props.location, location);
  problems.check('description', props.description, text);
  problems.check('defaultTableExpiration', props.defaultTableExpiration, seconds(3600, MAX_EXPIRY_SECONDS));
  problems.check('timeTravel', props.timeTravel, timeTravel);
  if (problems.check('kmsKeyName', props.kmsKeyName, kmsKey) && hasLocation) {
    const needed = props.location === 'EU' ? 'europe' : props.location.toLowerCase();
    problems.check('kmsKeyName', props.kmsKeyName, (key) =>
      key.split('/')[3] === needed ? undefined : `is not where the data is; use a key in ${needed}`,
    );
  }
  if (props.access == null) return;
  for (const list of LISTS) problems.checkEach(`access.${list}`, props.access[list], member);
  if (!props.access.owners?.length) problems.add('access.owners is empty, and BigQuery demands an owner; list at least one');
}
