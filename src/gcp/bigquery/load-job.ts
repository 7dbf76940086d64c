import * as bigquery from '#imports/bigquery.cnrm.cloud.google.com';
import { Construct } from 'constructs';
import { BigQueryLoadJobProps, BigQuerySourceFormat, BigQueryWriteMode } from './load-job-props';
import { integer, matching, oneOf, text } from '../../common/formats';
import { dnsLabel } from '../../common/names';
import { Problems } from '../../common/problems';
import { checkSpelling } from '../../k8s/core/props';
import { digestOf, Site } from '../site';

const MAX_SOURCES = 10_000;
const DISPOSITIONS: Record<BigQueryWriteMode, string> = { IF_EMPTY: 'WRITE_EMPTY', APPEND: 'WRITE_APPEND', OVERWRITE: 'WRITE_TRUNCATE' };

const sourceUri = matching(
  /^gs:\/\/[a-z0-9][-a-z0-9_.]+[a-z0-9]\/(?=.)[^*\r\n]*\*?[^*\r\n]*$/,
  'a path such as gs://bucket/events/*.csv, with at most one "*" and none in the bucket',
);

/**
 * Loads files from Cloud Storage into a table, once for each distinct content.
 *
 * Its object is Ready even if the load fails. Flux is told to fail the stage; with another delivery, read `status.status[0].errorResult`.
 */
export class BigQueryLoadJob extends Construct {
  /** The id of the job in BigQuery, which is also the name of its Kubernetes object. */
  public readonly jobId: string;

  constructor(scope: Construct, id: string, props: BigQueryLoadJobProps) {
    super(scope, id);
    checkSpelling(this, 'gcp.BigQueryLoadJobProps', props);
    const { table, format } = props;
    const problems = new Problems(this.node.path);
    check(problems, props);
    if (!problems.require('table', table, (value) => (value.tableId ? undefined : 'is not a BigQueryTable'))) problems.throwIfAny();
    const { project, namespace, location, datasetId } = table.dataset;
    const site = new Site(this, { name: props.name, project, namespace }, problems, dnsLabel);
    problems.throwIfAny();

    const isText = format === BigQuerySourceFormat.CSV || format === BigQuerySourceFormat.NEWLINE_DELIMITED_JSON;
    const load: bigquery.BigQueryJobSpecLoad = {
      sourceUris: [...props.sourceUris].sort(),
      sourceFormat: format,
      destinationTable: { tableRef: { name: table.name } },
      // The table's own object creates it, with its partitions and labels.
      createDisposition: 'CREATE_NEVER',
      writeDisposition: DISPOSITIONS[props.writeMode ?? BigQueryWriteMode.IF_EMPTY],
      autodetect: isText && !table._hasSchema ? true : undefined,
      skipLeadingRows: props.skipLeadingRows,
      fieldDelimiter: props.fieldDelimiter,
    };
    // A stored format: if the same props gave another digest, an upgrade would run every load again.
    this.jobId = `${site.name}-${digestOf([project, location, datasetId, table.tableId, load, props.revision])}`;
    site.emit('Resource', bigquery.BigQueryJob.manifest({ spec: { location, load } }), {
      name: this.jobId,
      resourceId: this.jobId,
      within: location,
    });
  }
}

function check(problems: Problems, props: BigQueryLoadJobProps): void {
  const { sourceUris, skipLeadingRows, fieldDelimiter } = props;
  if (problems.checkEach('sourceUris', sourceUris, sourceUri)) {
    problems.require('sourceUris', sourceUris, ({ length }) =>
      length >= 1 && length <= MAX_SOURCES ? undefined : `has ${length} paths; give 1 to ${MAX_SOURCES}`,
    );
  }
  problems.require('format', props.format, oneOf(BigQuerySourceFormat));
  problems.check('writeMode', props.writeMode, oneOf(BigQueryWriteMode));
  problems.check('revision', props.revision, text);
  problems.check('skipLeadingRows', skipLeadingRows, integer(0));
  problems.check('fieldDelimiter', fieldDelimiter, matching(/^[\t -~]$/, 'a tab or one printable ASCII character'));
  if (props.format !== BigQuerySourceFormat.CSV) problems.ignored({ skipLeadingRows, fieldDelimiter }, 'the format is not CSV');
}
