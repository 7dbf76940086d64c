import { IResolver } from 'cdk8s';
import { nonBlank } from '../../common/formats';
import { Problems } from '../../common/problems';
import { refusal } from '../../common/refusal';
import { slipsInProps } from '../../common/slips';
import { TEAM_FILE, TeamGrant, whomToAsk } from '../../manifest/team';
import { formatTeamFile, readTeamFile } from '../../manifest/team-file';
import { DEFAULT_DENY } from '../../model/network';
import { contextOf } from '../core';
import { reportSlips } from '../core/props';
import { GitOpsApp } from '../gitops/app';
import { ChartSource, Delivery } from '../gitops/delivery';
import { withAmbient } from '../mesh-contract/ambient';
import { IMeshFoundation } from '../mesh-contract/mesh';
import { noteDefaultDeny } from '../namespace/default-deny';
import { checkOptOuts } from '../namespace/opt-outs';

/** Properties for `TeamApp`. */
export interface TeamAppProps {
  /** The file that the platform wrote for the team, such as `clusters/production/platform/teams/reviews.json`. */
  readonly teamFile: string;

  /**
   * The folder to write to. Leave it out when you run `cdk8s synth`, which chooses the folder.
   *
   * @default - the `CDK8S_OUTDIR` variable, else "cdk8s.out"
   */
  readonly outdir?: string;

  /**
   * cdk8s resolvers, which replace placeholders as objects are rendered.
   *
   * @default - none
   */
  readonly resolvers?: IResolver[];

  /**
   * Whether an app without objects may replace an output that has some, which a GitOps tool would then prune.
   *
   * @default false
   */
  readonly allowEmpty?: boolean;

  /**
   * The Helm 3 or Helm 4 program, for releases that are rendered at synth.
   *
   * @default - `helm`, on the PATH
   */
  readonly helm?: string;

  /**
   * The folder that keeps charts and renders between runs.
   *
   * @default ".keelson-cache"
   */
  readonly cacheDir?: string;

  /**
   * Local copies and digests of charts. Not for Flux, which installs a team's releases itself.
   *
   * @default - each chart is pulled from its release's repository
   */
  readonly charts?: ChartSource[];
}

/** A team's own app. The platform's `Team` decides its folder and what it may contain, and synth refuses anything else. */
export class TeamApp extends GitOpsApp {
  /** The name of the team. */
  public readonly teamName: string;

  /** The team's namespaces, sorted. The platform makes them. */
  public readonly namespaces: string[];

  /** The team's hosts, sorted. */
  public readonly hosts: string[];

  private readonly grant: TeamGrant;

  constructor(props: TeamAppProps) {
    const slips = slipsInProps('TeamApp', 'k8s.TeamAppProps', props);
    const problems = new Problems('TeamApp');
    problems.require('teamFile', props?.teamFile, nonBlank);
    problems.throwIfAny();
    const grant = readTeamFile(props.teamFile);
    const { outdir, resolvers, allowEmpty, helm, cacheDir, charts } = props;
    const { kubernetesVersion, fargate, inertKinds } = grant.cluster;
    const delivery = Delivery._ofTeam(grant, { helm, cacheDir, charts });
    super({ delivery, outdir, resolvers, allowEmpty, kubernetesVersion, fargate, inertKinds: [...inertKinds] });

    reportSlips(this, slips);
    this.teamName = grant.name;
    this.namespaces = [...grant.namespaces];
    this.hosts = [...grant.hosts];
    this.grant = grant;
    const context = contextOf(this);
    context.cluster = { driver: delivery._driver, facts: { ...context.cluster!.facts, team: grant } };
    context.extraFiles.set(TEAM_FILE, () => formatTeamFile(grant));
    if (grant.mesh?.ambient) checkOptOuts(this, grant.mesh.ambient);
    for (const { kind, metadata } of grant.supplied) {
      if (kind === 'NetworkPolicy' && metadata?.name === DEFAULT_DENY) noteDefaultDeny(this, metadata.namespace);
    }
  }

  /** The platform's mesh, for entrypoints and `MeshedWorkload`. Reading it throws if the team was given none. */
  public get mesh(): IMeshFoundation {
    if (this.grant.mesh) return withAmbient(this.grant.mesh as IMeshFoundation, this.grant.mesh.ambient);
    throw refusal(`[TeamApp] the team ${this.teamName} has no mesh; ${whomToAsk(this.grant)} to set mesh`);
  }
}
