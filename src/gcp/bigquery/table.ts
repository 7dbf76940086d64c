import * as bigquery from '#imports/bigquery.cnrm.cloud.google.com';
import { Construct } from 'constructs';
import { BigQueryDataset } from './dataset';
import { millisecondsOf, underscored } from './formats';
import { checkLayout, schemaOf } from './schema';
import { BigQueryPartitionPeriod, BigQueryTableProps } from './table-props';
import { matching, text } from '../../common/formats';
import { Problems } from '../../common/problems';
import { checkSpelling } from '../../k8s/core/props';
import { Site } from '../site';

const tableId = matching(/^[-\w]+$/, 'a table id: use letters, digits, "_" and "-"', 1024);

/** A BigQuery table. */
export class BigQueryTable extends Construct {
  /** The dataset that holds it. */
  public readonly dataset: BigQueryDataset;

  /** The id of the table in BigQuery. */
  public readonly tableId: string;

  /** The name of its Kubernetes object. */
  public readonly name: string;

  /** @internal Whether its columns are declared, rather than left to a load job. */
  public readonly _hasSchema: boolean;

  constructor(scope: Construct, id: string, props: BigQueryTableProps) {
    super(scope, id);
    checkSpelling(this, 'gcp.BigQueryTableProps', props);
    const { dataset, partitioning } = props;
    const problems = new Problems(this.node.path);
    if (!problems.require('dataset', dataset, (value) => (value.datasetId ? undefined : 'is not a BigQueryDataset'))) problems.throwIfAny();
    const site = new Site(
      this,
      { ...props, project: dataset.project, namespace: dataset.namespace, retain: props.retain ?? dataset.retain },
      problems,
      tableId,
      underscored,
    );
    problems.check('description', props.description, text);
    checkLayout(problems, props);
    problems.throwIfAny();

    this.dataset = dataset;
    this.tableId = site.resourceId;
    this.name = `${dataset.name}.${site.name}`;
    this._hasSchema = props.schema != null;
    site.emit(
      'Resource',
      bigquery.BigQueryTable.manifest({
        spec: {
          datasetRef: { name: dataset.name },
          description: props.description,
          schema: props.schema && JSON.stringify(schemaOf(props.schema)),
          timePartitioning: partitioning && {
            type: partitioning.period ?? BigQueryPartitionPeriod.DAY,
            field: partitioning.column,
            expirationMs: millisecondsOf(partitioning.expiration),
          },
          requirePartitionFilter: partitioning?.requireFilter,
          clustering: props.clustering,
        },
      }),
      { name: this.name, within: dataset.datasetId },
    );
  }
}
