import * as fs from 'fs';
import * as path from 'path';
import { Chart, Duration, Size } from 'cdk8s';
import * as gcp from 'cdk8s-keelson/gcp';
import * as k8s from 'cdk8s-keelson/k8s';
import { parse } from 'yaml';
import { CRDS, GCP_CRDS } from '../../projenrc/upstream';
import { scratch, synth } from '../helpers';
import { CLUSTER, describeLive, useCluster } from '../lab';
import { enforce } from '../lab/guardrails';
import { applyBuilt, buildInOrder, ofKind } from '../lab/repository';

const COUNTS = {
  ConfigConnector: 1,
  IAMServiceAccount: 3,
  IAMPolicyMember: 5,
  ComputeInstance: 2,
  BigQueryDataset: 2,
  BigQueryTable: 2,
  BigQueryJob: 2,
};
const kinds = [...Object.keys(COUNTS), 'ConfigConnectorContext'] as (keyof typeof GCP_CRDS)[];
const crds = [CRDS.kustomization, ...kinds.map((kind) => GCP_CRDS[kind])];
const project = 'acme-prod';
const googleServiceAccount = 'connector@acme-prod.iam.gserviceaccount.com';

/** Each construct with its defaults and with its options. `edition` varies what is immutable. */
function repository(settings: gcp.ConfigConnectorSettingsProps, edition: string) {
  const app = new k8s.GitOpsApp({ delivery: k8s.Delivery.flux({ path: 'platform' }), outdir: scratch() });
  const chart = new Chart(app, 'cloud', { namespace: 'cloud' });
  new k8s.HardenedNamespace(chart, 'cloud');
  new gcp.ConfigConnectorSettings(chart, 'settings', settings);
  const shared = { project, labels: { team: 'data' }, retain: false };
  const roles = { roles: [`roles/${edition}.viewer`], projectRoles: { 'acme-data': ['roles/bigquery.dataViewer'] } };
  const kmsKeyName = 'projects/acme-keys/locations/europe-west1/keyRings/r/cryptoKeys/k';
  new gcp.WorkloadIdentityBinding(chart, 'shop-api', {
    ...shared,
    ...roles,
    clusterProject: 'acme-gke',
    serviceAccountRef: { namespace: 'shop', name: edition },
  });
  const vm = { project, zone: 'europe-west1-b', subnetwork: 'projects/acme-host/regions/europe-west1/subnetworks/vms' };
  new gcp.ComputeInstance(chart, 'plain-vm', vm);
  new gcp.ComputeInstance(chart, 'full-vm', {
    ...vm,
    ...shared,
    ...roles,
    kmsKeyName,
    machineType: 'n2-standard-2',
    image: 'projects/acme-prod/global/images/base',
    diskSize: Size.gibibytes(50),
    diskType: 'pd-ssd',
    networkTags: ['ssh'],
    metadata: { 'startup-script': '#!/bin/sh\ntrue\n' },
    allowStoppingForUpdate: true,
  });
  const plain = new gcp.BigQueryTable(chart, 'raw', { dataset: new gcp.BigQueryDataset(chart, 'plain', { project, location: 'US' }) });
  const dataset = new gcp.BigQueryDataset(chart, 'full', {
    ...shared,
    kmsKeyName,
    location: 'europe-west1',
    description: 'Events',
    defaultTableExpiration: Duration.days(90),
    timeTravel: Duration.days(2),
    access: { owners: [`serviceAccount:${googleServiceAccount}`], writers: ['user:a@example.com'], readers: ['group:b@example.com'] },
  });
  const table = new gcp.BigQueryTable(chart, 'events', {
    dataset,
    description: 'Events',
    schema: [{ name: 'at', type: gcp.BigQueryType.TIMESTAMP, mode: gcp.BigQueryMode.REQUIRED }],
    partitioning: { column: 'at', period: gcp.BigQueryPartitionPeriod.HOUR, expiration: Duration.days(60), requireFilter: true },
    clustering: ['at'],
  });
  const load = { sourceUris: [`gs://acme/${edition}/*`], format: gcp.BigQuerySourceFormat.CSV };
  new gcp.BigQueryLoadJob(chart, 'plain-load', { ...load, table: plain });
  new gcp.BigQueryLoadJob(chart, 'full-load', {
    ...load,
    table,
    writeMode: gcp.BigQueryWriteMode.OVERWRITE,
    skipLeadingRows: 1,
    fieldDelimiter: '\t',
    revision: '2',
  });
  return { outdir: app.outdir, output: synth(app) };
}

describeLive('Config Connector objects', [...CLUSTER, 'kustomize', ...crds], () => {
  const cluster = useCluster({ crds });

  // The second applies over the first, so the CRDs' rules on immutable fields judge the change.
  test.each([
    ['cluster', { googleServiceAccount }, 0],
    ['namespaced', { paused: true, namespaces: [{ namespace: 'cloud', googleServiceAccount, billingProject: project }] }, 1],
  ])('apply strictly in %s mode', (mode, settings, contexts) => {
    const { outdir, output } = repository(settings, mode);
    const stored = buildInOrder(outdir)
      .slice(1)
      .flatMap((stage) => applyBuilt(cluster, stage));
    for (const [kind, count] of Object.entries({ ...COUNTS, ConfigConnectorContext: contexts })) {
      expect(ofKind(stored, kind)).toHaveLength(count);
      for (const { metadata, spec } of ofKind(stored, kind)) expect(spec).toMatchObject(output.get(kind, metadata.name).spec);
    }
  });

  test("Flux's health expressions tell a failed load from one that runs or is done", async () => {
    const { api } = cluster;
    const { outdir, output } = repository({ googleServiceAccount }, 'health');
    const kustomization = parse(fs.readFileSync(path.join(outdir, 'apps.yaml'), 'utf8'));
    const inDefault = (manifest: any) => ({ ...manifest, metadata: { ...manifest.metadata, namespace: 'default' } });
    const [health] = (await api.create(inDefault(kustomization), { dryRun: true })).spec.healthCheckExprs;

    // A policy that warns when an expression is true lends the server's CEL. As in Flux, `status` is a variable.
    const head = { apiVersion: 'admissionregistration.k8s.io/v1', metadata: { name: 'health' } };
    const resourceRules = [{ apiGroups: ['*'], apiVersions: ['*'], operations: ['UPDATE'], resources: ['bigqueryjobs/status'] }];
    const validations = ['failed', 'current'].map((message) => ({
      message,
      expression: `![object.status].all(status, ${health[message]})`,
    }));
    const remove = await enforce(cluster, [
      { ...head, kind: 'ValidatingAdmissionPolicy', spec: { matchConstraints: { resourceRules }, validations } },
      { ...head, kind: 'ValidatingAdmissionPolicyBinding', spec: { policyName: 'health', validationActions: ['Warn'] } },
    ]);
    const job = await api.create(inDefault(output.all(health.kind)[0]));
    const trueOf = async (status: object) => {
      api.warnings.length = 0;
      await api.request('PUT', `${await api.pathOf(job)}/status?dryRun=All&fieldValidation=Strict`, { ...job, status });
      return api.warnings.map((warning) => /'health': (.*)"$/.exec(warning)![1]);
    };

    const conditions = [{ type: 'Ready', status: 'True' }];
    const errors = [{ reason: 'notFound', message: 'no such file' }];
    expect(await trueOf({ observedGeneration: 1 })).toEqual([]);
    expect(await trueOf({ conditions: [{ type: 'Ready', status: 'False' }] })).toEqual([]);
    expect(await trueOf({ conditions, status: [{ state: 'RUNNING' }] })).toEqual(['current']);
    expect(await trueOf({ conditions, status: [{ state: 'DONE', errors, errorResult: [] }] })).toEqual(['current']);
    // Flux asks for `failed` first.
    expect(await trueOf({ conditions, status: [{ state: 'DONE', errors, errorResult: errors }] })).toEqual(['failed', 'current']);
    await api.delete(job);
    await remove();
  });
});
