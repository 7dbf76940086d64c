import * as fs from 'fs';
import * as path from 'path';
import { Chart, Duration } from 'cdk8s';
import * as gcp from '../../src/gcp';
import { Stage, Staging } from '../../src/k8s';
import { errorOf, synth, testApp } from '../helpers';

const schema = [{ name: 'day', type: gcp.BigQueryType.DATE }];

function built(props: { dataset?: object; table?: object; job?: object; stage?: Stage } = {}) {
  const { app } = testApp();
  const chart = new Chart(app, 'cloud', { namespace: 'cloud' });
  if (props.stage) Staging.assign(chart, props.stage);
  const dataset = new gcp.BigQueryDataset(chart, 'test-data', { project: 'acme-prod', location: 'EU', ...props.dataset });
  const table = new gcp.BigQueryTable(chart, 'events', { dataset, schema, ...props.table });
  new gcp.BigQueryLoadJob(chart, 'seed', {
    table,
    sourceUris: ['gs://acme/a', 'gs://acme/b*'],
    format: gcp.BigQuerySourceFormat.CSV,
    ...props.job,
  });
  return { outdir: app.outdir, ...synth(app) };
}

test('by default a job runs beside its data and overwrites nothing', () => {
  const output = built();
  expect(output.get('BigQueryDataset').spec.resourceID).toBe('test_data');
  expect(output.get('BigQueryTable').metadata.annotations['cnrm.cloud.google.com/deletion-policy']).toBe('abandon');
  expect(output.get('BigQueryJob').spec).toMatchObject({
    location: 'EU',
    load: { writeDisposition: 'WRITE_EMPTY', destinationTable: { tableRef: { name: output.get('BigQueryTable').metadata.name } } },
  });
  expect(built({ job: { writeMode: gcp.BigQueryWriteMode.OVERWRITE } }).get('BigQueryJob').spec.load.writeDisposition).toBe(
    'WRITE_TRUNCATE',
  );
});

test('a job is renamed by its content, and by nothing else', () => {
  const nameOf = (props = {}) => built(props).get('BigQueryJob').metadata.name;
  const changes = [
    {},
    { job: { revision: '2' } },
    { job: { sourceUris: ['gs://acme/c'] } },
    { job: { skipLeadingRows: 1 } },
    { table: { resourceId: 'other' } },
  ];
  expect(new Set(changes.map(nameOf)).size).toBe(changes.length);
  expect(
    nameOf({
      job: { sourceUris: ['gs://acme/b*', 'gs://acme/a'] },
      table: { labels: { a: 'b' }, schema: [...schema, { name: 'n', type: 'STRING' }] },
    }),
  ).toBe(nameOf());
});

test.each([
  ['is not a BigQuery id', { dataset: { resourceId: 'a-b' } }],
  ['2 to 7 whole days', { dataset: { timeTravel: Duration.hours(60) } }],
  ['demands an owner', { dataset: { access: { readers: ['group:a@example.com'] } } }],
  ['use a key in europe', { dataset: { kmsKeyName: 'projects/p/locations/us/keyRings/r/cryptoKeys/k' } }],
  ['is used twice', { table: { schema: [...schema, { name: 'DAY', type: 'STRING' }] } }],
  ['schema[0].fields is empty', { table: { schema: [{ name: 'a', type: 'RECORD' }] } }],
  ['of type TIMESTAMP, DATETIME', { table: { partitioning: { column: 'day', period: 'HOUR' } } }],
  ['is not a top-level column', { table: { clustering: ['other'] } }],
  ['at most one "*"', { job: { sourceUris: ['gs://acme/*/*'] } }],
  ['the format is not CSV', { job: { format: 'AVRO', skipLeadingRows: 1 } }],
])('refuses with "%s"', (message, props) => expect(errorOf(() => built(props))).toContain(message));

test.each([
  [undefined, Stage.APPS],
  [Stage.POLICY, Stage.POLICY],
])('with the stage %s, Flux looks for a failed load in %s alone', (stage, expected) => {
  const { outdir } = built({ stage });
  const looks = (one: Stage) => fs.readFileSync(path.join(outdir, `${one}.yaml`), 'utf8').includes('errorResult');
  expect(Object.values(Stage).filter(looks)).toEqual([expected]);
});
