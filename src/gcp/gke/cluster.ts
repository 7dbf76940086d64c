import * as container from '#imports/container.cnrm.cloud.google.com';
import { Construct } from 'constructs';
import { GkeReleaseChannel, PrivateGkeClusterProps } from './cluster-props';
import { GkeNetwork } from './network';
import { addPool, checkPools, DEFAULT_POOLS, hardenedNodeConfig } from './node-pools';
import { arePrivate, checkAuthorizedNetworks, checkCapacity, checkRanges } from './ranges';
import { addSubnet, POD_RANGE, SERVICE_RANGE } from './subnet';
import { matching, oneOf } from '../../common/formats';
import { Format, Problems, show } from '../../common/problems';
import { contextOf } from '../../k8s/core/context';
import { checkSpelling } from '../../k8s/core/props';
import { accountIdFor, addAccount, addGrant, projectRef } from '../iam';
import { CNRM, computeName, projectId, region, Site, zone } from '../site';
import { workloadPoolOf } from '../workload-pool';

const ROUTERS_PER_REGION = 5;

const location: Format = (value) =>
  region(value) && zone(value) ? 'is not a region such as europe-west1 or a zone such as europe-west1-b' : undefined;
const network: Format = (value) =>
  value instanceof GkeNetwork ? undefined : 'is not a GkeNetwork; use GkeNetwork.create(), existing() or shared()';
const regionOf = (place: string): string => String(place).replace(/-[a-z]$/, '');

/** A hardened GKE cluster with private nodes, and its own subnet, NAT, node account and node pools. */
export class PrivateGkeCluster extends Construct {
  /** The cluster's name in GKE. */
  public readonly clusterName: string;
  /** The id of the cluster's project. */
  public readonly project: string;
  /** The pool that holds the identities of the cluster's Kubernetes ServiceAccounts. */
  public readonly workloadPool: string;
  /** The name of the VPC network. */
  public readonly networkName: string;
  /** The email address of the Google service account that the nodes run as. */
  public readonly nodeServiceAccountEmail: string;

  constructor(scope: Construct, id: string, props: PrivateGkeClusterProps) {
    super(scope, id);
    checkSpelling(this, 'gcp.PrivateGkeClusterProps', props);
    const problems = new Problems(this.node.path);
    const site = new Site(this, props, problems, computeName(40));
    this.clusterName = site.resourceId;
    this.project = site.project;
    this.workloadPool = workloadPoolOf(this, problems, site.project, props.workloadPool);
    this.networkName = props.network?._name ?? site.resourceId;

    const project = props.network?._host?.project ?? site.project;
    const vpc = { project, link: `projects/${project}/global/networks/${this.networkName}`, region: regionOf(props.location) };
    const { gkeClusters } = contextOf(this);
    const neighbours = gkeClusters.get(vpc.link) ?? [];
    const pools = props.nodePools ?? DEFAULT_POOLS;

    checkSettings(problems, props);
    checkProjectNumber(this, problems, props);
    const zones = countZones(problems, props);
    const ranges = checkRanges(problems, props, neighbours);
    if (checkPools(problems, pools) && zones) checkCapacity(problems, ranges, pools, zones);
    if (neighbours.filter((other) => other.region === vpc.region).length >= ROUTERS_PER_REGION) {
      problems.add(
        `network ${show(this.networkName)} has ${ROUTERS_PER_REGION} clusters in ${vpc.region}, and can hold no more routers there; use another region or network`,
      );
    }
    problems.throwIfAny();
    gkeClusters.set(vpc.link, [...neighbours, { path: this.node.path, region: vpc.region, ranges }]);

    const networkRef = addSubnet(site, props, vpc);
    this.nodeServiceAccountEmail = addNodeAccount(site, props);
    addCluster(site, props, networkRef, this.workloadPool);
    for (const pool of pools) addPool(site, props.location, pool);
  }
}

/** The grants on a shared VPC go to agents that are named after the number, so a wrong one would leave the cluster without its subnet. */
function checkProjectNumber(scope: Construct, problems: Problems, props: PrivateGkeClusterProps): void {
  const { project } = props;
  const number = props.network?._host?.serviceProjectNumber;
  if (!number) return;
  const known = contextOf(scope).gcpProjectNumbers;
  const clash = [...known].find(([otherProject, otherNumber]) => (otherProject === project) !== (otherNumber === number));
  if (clash) {
    problems.add(
      `${project} is given the number ${number}, and ${clash[0]} the number ${clash[1]}; call GkeNetwork.shared once for each project, with its own number`,
    );
  } else {
    known.set(project, number);
  }
}

function checkSettings(problems: Problems, props: PrivateGkeClusterProps): void {
  if (problems.require('network', props.network, network) && props.network._host && props.network._host.project === props.project) {
    problems.add(`network is shared by ${show(props.project)}, the cluster's own project; use GkeNetwork.existing()`);
  }
  checkAuthorizedNetworks(problems, props.authorizedNetworks ?? []);
  problems.check('releaseChannel', props.releaseChannel, oneOf(GkeReleaseChannel));
  problems.check('maintenanceStartTime', props.maintenanceStartTime, matching(/^([01]\d|2[0-3]):[0-5]\d$/, 'a time of day such as 03:00'));
  problems.checkEach('imageProjects', props.imageProjects, projectId);
}

/** How many zones run nodes, or nothing if the props do not tell. */
function countZones(problems: Problems, props: PrivateGkeClusterProps): number | undefined {
  if (!problems.require('location', props.location, location)) return undefined;
  const home = regionOf(props.location);
  const zonal = home !== props.location;
  if (props.nodeZones == null) return zonal ? 1 : 3;
  const inRegion: Format = (value) =>
    zone(value) ?? (regionOf(value) === home ? undefined : `is outside ${home}; use a zone of that region`);
  const usable =
    problems.checkEach('nodeZones', props.nodeZones, inRegion) &&
    problems.check('nodeZones', props.nodeZones, (zones: string[]) => {
      if (zones.length === 0) return 'is empty; name a zone or leave it out';
      if (new Set(zones).size < zones.length) return 'has a zone twice; name each once';
      return zonal && !zones.includes(props.location) ? `lacks the cluster's own zone; add ${props.location}` : undefined;
    });
  return usable ? props.nodeZones.length : undefined;
}

function addNodeAccount(site: Site, props: PrivateGkeClusterProps): string {
  const { name } = hardenedNodeConfig(site).serviceAccountRef;
  const { email } = addAccount(
    site,
    'NodeAccount',
    name,
    accountIdFor(site.resourceId, 'nodes'),
    `Nodes of the GKE cluster ${site.resourceId}`,
  );
  const grant = (role: string, project: string, retain: boolean) =>
    addGrant(site, { member: `serviceAccount:${email}`, role, resourceRef: projectRef(project) }, retain);
  const retain = props.retain ?? true;
  grant('roles/container.defaultNodeServiceAccount', site.project, retain);
  // Taking another project off the list has to end the access to it.
  for (const project of new Set(props.imageProjects ?? [site.project])) {
    grant('roles/artifactregistry.reader', project, retain && project === site.project);
  }
  return email;
}

function addCluster(
  site: Site,
  props: PrivateGkeClusterProps,
  networkRef: container.ContainerClusterSpecNetworkRef,
  workloadPool: string,
): void {
  const authorized = [...new Set(props.authorizedNetworks ?? [])];
  // The field lists a zonal cluster's further zones only.
  const nodeLocations = (props.nodeZones ?? []).filter((name) => name !== props.location);
  const manifest = container.ContainerCluster.manifest({
    spec: {
      location: props.location,
      nodeLocations: nodeLocations.length > 0 ? nodeLocations : undefined,
      networkRef,
      subnetworkRef: { name: site.name },
      networkingMode: 'VPC_NATIVE',
      ipAllocationPolicy: { clusterSecondaryRangeName: POD_RANGE, servicesSecondaryRangeName: SERVICE_RANGE },
      datapathProvider: 'ADVANCED_DATAPATH',
      privateClusterConfig: {
        enablePrivateNodes: true,
        enablePrivateEndpoint: arePrivate(authorized),
        masterIpv4CidrBlock: props.controlPlaneCidr,
      },
      // With no entries this block admits nobody; without the block, everybody is admitted.
      masterAuthorizedNetworksConfig: { cidrBlocks: authorized.map((cidrBlock) => ({ cidrBlock })), gcpPublicCidrsAccessEnabled: false },
      masterAuth: { clientCertificateConfig: { issueClientCertificate: false } },
      enableLegacyAbac: false,
      enableShieldedNodes: true,
      workloadIdentityConfig: { workloadPool },
      releaseChannel: { channel: props.releaseChannel ?? GkeReleaseChannel.REGULAR },
      maintenancePolicy: { dailyMaintenanceWindow: { startTime: props.maintenanceStartTime ?? '03:00' } },
      // GKE makes a default pool before it can be removed, which would otherwise run as the default Compute account.
      initialNodeCount: 1,
      nodeConfig: hardenedNodeConfig(site),
    },
  });
  site.emit('Resource', manifest, {
    within: props.location,
    annotations: { [`${CNRM}/remove-default-node-pool`]: 'true', [`${CNRM}/remove-default-node-pool-allow-node-config`]: 'true' },
  });
}
