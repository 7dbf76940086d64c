import { ApiObject, Chart } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import { Construct } from 'constructs';
import { WAYPOINT_LABELS, waypointPrincipal } from './names';
import { emitWaypoint } from './objects';
import { DEFAULT_MIN_REPLICAS } from './parameters';
import { placeWaypoint } from './site';
import { integer, struct } from '../../common/formats';
import { dnsLabel } from '../../common/names';
import { Problems } from '../../common/problems';
import { contextOf } from '../core';
import { checkSpelling } from '../core/props';
import { ambientOf } from '../mesh-contract/ambient';
import { aMesh } from '../mesh-contract/formats';
import { IMeshFoundation } from '../mesh-contract/mesh';
import { checkContainerResources } from '../namespace/quota';

/** Properties for `Waypoint`. */
export interface WaypointProps {
  /** The mesh that the namespace is in. */
  readonly mesh: IMeshFoundation;

  /**
   * The namespace whose waypoint this is.
   *
   * @default - that of the cdk8s chart
   */
  readonly namespace?: string;

  /**
   * The fewest pods that the autoscaler keeps.
   *
   * @default 2
   */
  readonly minReplicas?: number;

  /**
   * The most pods that the autoscaler makes.
   *
   * @default - 5, or `minReplicas` if that is more
   */
  readonly maxReplicas?: number;

  /**
   * Requests and limits of each pod. What you leave out keeps its default.
   *
   * @default - istiod's `global.waypoint.resources`: requests of 100m and 128 MiB, and limits of 2 CPUs and 1 GiB
   */
  readonly resources?: kplus.ContainerResources;

  /**
   * A strategic merge patch for the Deployment that istiod makes, such as `{ spec: { template: { spec: { nodeSelector } } } }`.
   *
   * It is merged into Keelson's own patch, and a list in it replaces Keelson's list.
   *
   * @default - none
   */
  readonly deploymentPatch?: Record<string, any>;
}

/**
 * Tunes the proxy that checks tokens, methods and paths for a namespace in ambient mode.
 *
 * A namespace gets its waypoint without this construct too. With or without it, the waypoint is written only if a Service needs it.
 */
export class Waypoint extends Construct {
  /** The labels that send a Service's callers through the waypoint, for a Service that this app does not write, or for its namespace. */
  public static readonly LABELS: Record<string, string> = { ...WAYPOINT_LABELS };

  /** The Gateway from which istiod makes the waypoint. */
  public readonly gateway: ApiObject;

  /** The ConfigMap with the patches for the objects that istiod makes, such as the Deployment. */
  public readonly configMap: ApiObject;

  /** The policy that makes the waypoint refuse every caller that no other policy admits. */
  public readonly authorizationPolicy: ApiObject;

  /** The waypoint's principal, which the pods behind it see as their caller. Use it in policies of your own. */
  public readonly principal: string;

  constructor(scope: Construct, id: string, props: WaypointProps) {
    super(scope, id);
    checkSpelling(this, 'k8s.WaypointProps', props);
    const problems = new Problems(this.node.path);
    const namespace = props?.namespace ?? Chart.of(this).namespace!;
    problems.require('mesh', props?.mesh, aMesh);
    problems.require('namespace', namespace, dnsLabel);
    checkSettings(problems, props ?? {});
    const earlier = contextOf(this).waypointSites.get(namespace);
    if (earlier?.isDeclared) problems.add(`[${earlier.owner.node.path}] is already the waypoint of ${namespace}; keep one of them`);
    problems.throwIfAny();

    const { mesh } = props;
    // With sidecars nothing needs it, and the program stays valid.
    const objects = ambientOf(mesh) ? placeWaypoint(this, mesh, namespace, props) : emitWaypoint(this, mesh, namespace, props);
    this.gateway = objects.gateway;
    this.configMap = objects.configMap;
    this.authorizationPolicy = objects.authorizationPolicy;
    this.principal = waypointPrincipal(mesh, namespace);
  }
}

function checkSettings(problems: Problems, { minReplicas, maxReplicas, resources, deploymentPatch }: Partial<WaypointProps>): void {
  const fewest = (problems.check('minReplicas', minReplicas, integer(1)) ? minReplicas : 1) ?? DEFAULT_MIN_REPLICAS;
  if (problems.check('maxReplicas', maxReplicas, integer(1)) && maxReplicas != null && maxReplicas < fewest) {
    problems.add(`maxReplicas ${maxReplicas} is below minReplicas ${fewest}; raise it, or lower minReplicas`);
  }
  if (problems.check('resources', resources, struct)) checkContainerResources(problems, 'resources', resources);
  if (!problems.check('deploymentPatch', deploymentPatch, struct)) return;
  problems.ignored({ 'deploymentPatch.spec.replicas': deploymentPatch?.spec?.replicas }, 'the autoscaler decides it; set minReplicas');
  const pod = deploymentPatch?.spec?.template?.spec;
  if (pod?.serviceAccountName != null) {
    problems.add("deploymentPatch sets serviceAccountName, but the pods admit only the waypoint's own; remove it");
  }
  if (pod?.containers != null && resources != null) {
    problems.add('deploymentPatch has containers, which would replace resources; set the resources in the patch');
  }
}
