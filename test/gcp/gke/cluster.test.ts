import { Size } from 'cdk8s';
import { APART, build, pool, refusal, SHARED } from './fixture';
import * as gcp from '../../../src/gcp';

const annotation = (manifest: any, name: string) => manifest.metadata.annotations[`cnrm.cloud.google.com/${name}`];
const abandoned = (manifest: any) => annotation(manifest, 'deletion-policy') === 'abandon';

describe('the equivalent of the Terraform setting', () => {
  const output = build({
    resourceId: 'shop-eu',
    controlPlaneCidr: '172.16.0.0/28',
    authorizedNetworks: ['203.0.113.0/24'],
    releaseChannel: gcp.GkeReleaseChannel.RAPID,
    maintenanceStartTime: '04:00',
    ...pool({ maxNodes: 10, spot: true, machineType: 'n2-standard-2', diskSize: Size.gibibytes(12), diskType: 'pd-ssd' }),
  });
  const [cluster, nodes, subnet] = ['ContainerCluster', 'ContainerNodePool', 'ComputeSubnetwork'].map((kind) => output.get(kind));
  const { nodeConfig } = nodes.spec;

  test.each([
    ['name', cluster.spec.resourceID, 'shop-eu'],
    ['project', [cluster, nodes].map((each) => annotation(each, 'project-id')), ['shop-prod', 'shop-prod']],
    ['location', [cluster.spec.location, nodes.spec.location], ['europe-west1', 'europe-west1']],
    ['network', cluster.spec.networkRef, { name: output.get('ComputeNetwork').metadata.name }],
    ['subnetwork', cluster.spec.subnetworkRef, { name: subnet.metadata.name }],
    [
      'ip_allocation_policy',
      [cluster.spec.networkingMode, cluster.spec.ipAllocationPolicy],
      ['VPC_NATIVE', { clusterSecondaryRangeName: 'pods', servicesSecondaryRangeName: 'services' }],
    ],
    [
      'secondary_ip_range',
      subnet.spec.secondaryIpRange,
      [
        { rangeName: 'pods', ipCidrRange: '10.4.0.0/14' },
        { rangeName: 'services', ipCidrRange: '10.0.16.0/20' },
      ],
    ],
    ['enable_private_endpoint', cluster.spec.privateClusterConfig.enablePrivateEndpoint, false],
    ['enable_private_nodes', cluster.spec.privateClusterConfig.enablePrivateNodes, true],
    ['master_ipv4_cidr_block', cluster.spec.privateClusterConfig.masterIpv4CidrBlock, '172.16.0.0/28'],
    ['release_channel', cluster.spec.releaseChannel, { channel: 'RAPID' }],
    ['daily_maintenance_window', cluster.spec.maintenancePolicy, { dailyMaintenanceWindow: { startTime: '04:00' } }],
    [
      'enable_shielded_nodes',
      [cluster.spec.enableShieldedNodes, nodeConfig.shieldedInstanceConfig],
      [true, { enableSecureBoot: true, enableIntegrityMonitoring: true }],
    ],
    ['master_auth username and password', Object.keys(cluster.spec.masterAuth), ['clientCertificateConfig']],
    ['issue_client_certificate', cluster.spec.masterAuth.clientCertificateConfig, { issueClientCertificate: false }],
    [
      'identity_namespace',
      [cluster.spec.workloadIdentityConfig, output.clusters[0].workloadPool],
      [{ workloadPool: 'shop-prod.svc.id.goog' }, 'shop-prod.svc.id.goog'],
    ],
    ['remove_default_node_pool', annotation(cluster, 'remove-default-node-pool'), 'true'],
    ['initial_node_count', cluster.spec.initialNodeCount, 1],
    [
      'lifecycle.ignore_changes',
      [annotation(cluster, 'remove-default-node-pool-allow-node-config'), nodes.spec.nodeCount],
      ['true', undefined],
    ],
    ['pool name', nodes.spec.resourceID, expect.stringMatching(/^work-[0-9a-f]{8}$/)],
    ['pool cluster', nodes.spec.clusterRef, { name: cluster.metadata.name }],
    ['autoscaling', nodes.spec.autoscaling, { minNodeCount: 1, maxNodeCount: 10 }],
    ['management', nodes.spec.management, { autoRepair: true, autoUpgrade: true }],
    ['upgrade_settings', nodes.spec.upgradeSettings, { maxSurge: 1, maxUnavailable: 0 }],
    ['preemptible', [nodeConfig.spot, nodeConfig.preemptible], [true, undefined]],
    ['machine_type', nodeConfig.machineType, 'n2-standard-2'],
    ['disk_size_gb', nodeConfig.diskSizeGb, 12],
    ['disk_type', nodeConfig.diskType, 'pd-ssd'],
    [
      'oauth_scopes',
      [nodeConfig.oauthScopes, nodeConfig.serviceAccountRef],
      [['https://www.googleapis.com/auth/cloud-platform'], { name: output.get('IAMServiceAccount').metadata.name }],
    ],
    ['node_metadata', nodeConfig.workloadMetadataConfig, { mode: 'GKE_METADATA' }],
  ])('%s', (_setting, actual, expected) => expect(actual).toEqual(expected));
});

test.each([
  [[], true],
  [['10.20.0.0/16'], true],
  [['10.20.0.0/16', '203.0.113.0/24'], false],
])('the control plane admits only %j', (authorizedNetworks, privateOnly) => {
  const { spec } = build({ authorizedNetworks }).get('ContainerCluster');
  expect(spec.masterAuthorizedNetworksConfig).toEqual({
    cidrBlocks: authorizedNetworks.map((cidrBlock) => ({ cidrBlock })),
    gcpPublicCidrsAccessEnabled: false,
  });
  expect(spec.privateClusterConfig.enablePrivateEndpoint).toBe(privateOnly);
});

test('the nodes have least roles, Private Google Access and Dataplane V2', () => {
  const { all, get, clusters } = build({});
  expect(clusters[0].nodeServiceAccountEmail).toBe('main-nodes@shop-prod.iam.gserviceaccount.com');
  expect(
    all('IAMPolicyMember')
      .map(({ spec }) => spec.role)
      .sort(),
  ).toEqual(['roles/artifactregistry.reader', 'roles/container.defaultNodeServiceAccount']);
  expect(get('ComputeSubnetwork').spec.privateIpGoogleAccess).toBe(true);
  expect(get('ContainerCluster').spec.datapathProvider).toBe('ADVANCED_DATAPATH');
});

test('a zonal cluster has a regional subnet and lists only its further zones', () => {
  const { get } = build({ location: 'europe-west1-b', nodeZones: ['europe-west1-b', 'europe-west1-c'] });
  expect(get('ComputeSubnetwork').spec.region).toBe('europe-west1');
  expect(get('ContainerCluster').spec.nodeLocations).toEqual(['europe-west1-c']);
});

test('two clusters share a region of a shared VPC', () => {
  const { all, get } = build({ network: SHARED }, { network: SHARED, ...APART });
  expect(all('ComputeNetwork')).toEqual([]);
  for (const name of ['main', 'other1']) {
    for (const kind of ['ComputeSubnetwork', 'ComputeRouter', 'ComputeRouterNAT']) {
      expect(annotation(get(kind, name), 'project-id')).toBe('net-host');
    }
    expect(get('ContainerCluster', name).spec.networkRef).toEqual({ external: 'projects/net-host/global/networks/corp' });
    expect(get('ComputeRouterNAT', name).spec).toMatchObject({
      sourceSubnetworkIpRangesToNat: 'LIST_OF_SUBNETWORKS',
      subnetwork: [{ subnetworkRef: { name } }],
    });
    expect(
      all('IAMPolicyMember')
        .filter(({ spec }) => spec.resourceRef.name === name)
        .map(({ spec }) => `${spec.role} ${spec.member}`)
        .sort(),
    ).toEqual([
      'roles/compute.networkUser serviceAccount:123456789012@cloudservices.gserviceaccount.com',
      'roles/compute.networkUser serviceAccount:service-123456789012@container-engine-robot.iam.gserviceaccount.com',
    ]);
  }
});

test('all but the pools is abandoned by default, and the grant that clusters share always is', () => {
  const manifests = (props: object) =>
    build({ network: SHARED, ...props })
      .objects.map(({ manifest }) => manifest)
      .filter(({ apiVersion }) => apiVersion.includes('cnrm'));
  expect(
    manifests({})
      .filter((each) => !abandoned(each))
      .map(({ kind }) => kind),
  ).toEqual(['ContainerNodePool']);
  expect(
    manifests({ retain: false })
      .filter(abandoned)
      .map(({ spec }) => spec),
  ).toMatchObject([{ role: 'roles/container.hostServiceAgentUser', resourceRef: { external: 'projects/net-host' } }]);
});

describe('a pool', () => {
  const names = (props: object) => {
    const { metadata, spec } = build(pool(props)).get('ContainerNodePool');
    return [metadata.name, spec.resourceID];
  };

  test.each([
    { machineType: 'n2-standard-8' },
    { spot: true },
    { diskSize: Size.gibibytes(50) },
    { diskType: 'pd-ssd' },
    { maxPodsPerNode: 32 },
    { nodeLabels: { a: 'b' } },
    { taints: [{ key: 'a', value: 'b', effect: 'PREFER_NO_SCHEDULE' }] },
  ])('is replaced by %j', (change) => expect(new Set([...names({}), ...names(change)]).size).toBe(4));

  test.each([
    { minNodes: 0 },
    { maxNodes: 9 },
    { maxSurge: 2, maxUnavailable: 1 },
    { retain: true },
    { spot: false, diskSize: Size.gibibytes(100), nodeLabels: {}, taints: [] },
  ])('is kept by %j', (change) => expect(names(change)).toEqual(names({})));

  test('is kept when its labels are reordered', () =>
    expect(names({ nodeLabels: { a: '1', b: '2' } })).toEqual(names({ nodeLabels: { b: '2', a: '1' } })));
});

test.each([
  [pool({ diskSize: Size.gibibytes(10) }), 'diskSize 10 GiB is not a whole number of gibibytes from 12'],
  [pool({ minNodes: 4 }), 'minNodes 4 is above maxNodes 3'],
  [pool({ maxSurge: 0 }), 'could never be upgraded'],
  [pool({ maxNodes: undefined }), 'nodePools[0].maxNodes is required'],
  [pool({ name: 'a'.repeat(32) }), 'use at most 31'],
  [pool({ taints: [{ key: 'gpu', value: 'yes' }] }), 'add one without taints'],
  [{ nodePools: [] }, 'add one without taints'],
  [
    {
      nodePools: [
        { name: 'a', maxNodes: 1 },
        { name: 'a', maxNodes: 2 },
      ],
    },
    'is used twice',
  ],
  [{ location: 'Belgium' }, 'is not a region'],
  [{ nodeZones: ['us-east1-b'] }, 'is outside europe-west1'],
  [{ location: 'europe-west1-b', nodeZones: ['europe-west1-c'] }, 'add europe-west1-b'],
  [{ network: 'default' }, 'is not a GkeNetwork'],
  [{ network: SHARED, project: 'net-host' }, 'use GkeNetwork.existing()'],
  [{ maintenanceStartTime: '24:00', releaseChannel: 'FAST' }, '2 problems'],
])('refuses %j', (props, message) => expect(refusal(props)).toContain(message));

test('a shared VPC needs the project number, not its id', () => {
  expect(() => gcp.GkeNetwork.shared('net-host', 'corp', 'shop-prod')).toThrow('is not a project number');
});

test.each([
  [{ controlPlaneCidr: '172.17.0.0/28' }, 'own bridge'],
  [pool({ machineType: 'n4-standard-4', diskType: 'pd-ssd' }), 'use hyperdisk-balanced'],
  [pool({ nodeLabels: { 'node-role.kubernetes.io/worker': 'true' } }), 'Kubernetes reserves'],
])('%j is refused', (props, message) => expect(refusal(props)).toContain(message));

test('two projects cannot share one project number', () => {
  expect(refusal({ network: SHARED }, { ...APART, network: SHARED, project: 'other-prod' })).toContain('once for each project');
});
