import * as path from 'path';
import { ArgoCdDriver } from './argo-cd';
import { FLUX_DEFAULTS, FluxDriver } from './flux';
import { fluxVersion } from './flux-version';
import { checkTools, toolsOf } from './previewing';
import { checkSources } from './rendered/chart-source';
import { teamDriver } from './team-driver';
import { boolean, matching } from '../../common/formats';
import { dnsLabel, dnsSubdomain } from '../../common/names';
import { Problems } from '../../common/problems';
import { normalizePath, repositoryPath } from '../../common/repository-path';
import { madeIn, Slip, slipsInOptions } from '../../common/slips';
import { TeamGrant } from '../../manifest/team';
import { Driver } from '../core/driver';

/** Options for `Delivery.flux`. */
export interface FluxDeliveryOptions {
  /**
   * Where the output folder sits in Git, such as `clusters/production/platform`.
   *
   * Use a folder below the one that `flux bootstrap` was given, never that folder itself.
   */
  readonly path: string;

  /**
   * The version of Flux in the cluster, such as `2.9`. The output uses what that version has, and an older Flux refuses it.
   *
   * From 2.7, a release that fails is tried again until it succeeds. From 2.9, `valuesFrom` with `targetPath` takes its value literally.
   *
   * @default "2.6"
   */
  readonly version?: string;

  /**
   * The prefix of the stage Kustomizations. Two apps that share a cluster need different names.
   *
   * @default "keelson"
   */
  readonly name?: string;

  /**
   * The namespace of the stage Kustomizations and of their source.
   *
   * @default "flux-system"
   */
  readonly namespace?: string;

  /**
   * The name of the GitRepository through which Flux reads the repository.
   *
   * @default "flux-system"
   */
  readonly sourceName?: string;

  /**
   * The Helm 3 or Helm 4 program, for releases with `renderForChecks`.
   *
   * @default - `helm`, on the PATH
   */
  readonly helm?: string;

  /**
   * The folder that keeps charts and renders between runs, for releases with `renderForChecks`.
   *
   * @default ".keelson-cache"
   */
  readonly cacheDir?: string;
}

/** Options for `Delivery.argoCd`. */
export interface ArgoCdDeliveryOptions {
  /** The address of the Git repository, as Argo CD knows it. */
  readonly repoUrl: string;

  /** Where the output folder sits in Git, such as `clusters/production/platform`. */
  readonly path: string;

  /**
   * The branch, tag or commit to follow.
   *
   * @default "HEAD"
   */
  readonly revision?: string;

  /**
   * The name of the root Application, and the prefix of the others. Two apps that share a cluster need different names.
   *
   * Argo CD never removes the root of an old name. Before you change this, see docs/guides/bootstrap.md.
   *
   * @default "keelson"
   */
  readonly name?: string;

  /**
   * The namespace that Argo CD runs in, in the cluster that it manages.
   *
   * @default "argocd"
   */
  readonly namespace?: string;

  /**
   * The AppProject of every Application.
   *
   * @default "default"
   */
  readonly project?: string;

  /**
   * Whether deleting an Application deletes its objects too. Without it, a release that leaves Git keeps running.
   *
   * @default false
   */
  readonly cascadeDeletes?: boolean;

  /**
   * The Helm 3 or Helm 4 program, for releases with `renderForChecks`.
   *
   * @default - `helm`, on the PATH
   */
  readonly helm?: string;

  /**
   * The folder that keeps charts and renders between runs, for releases with `renderForChecks`.
   *
   * @default ".keelson-cache"
   */
  readonly cacheDir?: string;
}

/** Where `Delivery.rendered` finds a chart, or what it must find there. Give `path`, `digest` or both. */
export interface ChartSource {
  /** The chart's name, as releases give it. */
  readonly chart: string;

  /**
   * The version that this source is for.
   *
   * @default - every version that has no source of its own
   */
  readonly version?: string;

  /**
   * A chart's folder or `.tgz` archive, which takes the place of the release's repository.
   *
   * @default - the chart is pulled from the repository
   */
  readonly path?: string;

  /**
   * `sha256:` and the hex digest of the archive, or of the folder's files. A wrong digest is an error that gives the real one.
   *
   * @default - the chart is not verified
   */
  readonly digest?: string;
}

/** Options for `Delivery.rendered`. */
export interface RenderedDeliveryOptions {
  /**
   * Where `keelson publish` puts the output folder in Git, such as `clusters/production/platform`.
   *
   * @default "manifests"
   */
  readonly path?: string;

  /**
   * The Helm 3 or Helm 4 program.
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
   * Local copies and digests of charts.
   *
   * @default - each chart is pulled from its release's repository
   */
  readonly charts?: ChartSource[];
}

/** The tool that carries the repository into the cluster. */
export class Delivery {
  /** Flux 2.6 or later: a Kustomization for each stage, and a HelmRelease for each release. */
  public static flux(options: FluxDeliveryOptions): Delivery {
    const slips = madeIn('Delivery.flux', slipsInOptions('Delivery.flux', 'k8s.FluxDeliveryOptions', options));
    const problems = new Problems('Delivery.flux');
    problems.require('path', options?.path, repositoryPath);
    problems.check('version', options?.version, fluxVersion);
    // Flux copies a Kustomization's name into a label, whose value has at most 63 characters.
    problems.check(
      'name',
      options?.name,
      (name) => dnsLabel(name) ?? (name.length > 51 ? 'is too long; use at most 51 characters' : undefined),
    );
    problems.check('namespace', options?.namespace, dnsLabel);
    problems.check('sourceName', options?.sourceName, dnsSubdomain);
    checkTools(problems, options);
    problems.throwIfAny();
    return new Delivery(
      new FluxDriver({
        path: normalizePath(options.path),
        version: options.version ?? FLUX_DEFAULTS.version,
        name: options.name ?? FLUX_DEFAULTS.name,
        namespace: options.namespace ?? FLUX_DEFAULTS.namespace,
        sourceName: options.sourceName ?? FLUX_DEFAULTS.sourceName,
        tools: toolsOf(options),
      }),
      slips,
    );
  }

  /** Argo CD 3.2 or later: a root Application that applies the stages as waves, and an Application for each release. */
  public static argoCd(options: ArgoCdDeliveryOptions): Delivery {
    const slips = madeIn('Delivery.argoCd', slipsInOptions('Delivery.argoCd', 'k8s.ArgoCdDeliveryOptions', options));
    const problems = new Problems('Delivery.argoCd');
    if (/^https?:\/\/[^/]*@/.test(options?.repoUrl)) {
      problems.add('repoUrl has a login in it, which would be committed; register the repository with Argo CD instead');
    } else if (/^https:.*\/(tree|blob)\/./.test(options?.repoUrl)) {
      problems.add('repoUrl is the address of a web page; give the one that git clones, and the rest in path and revision');
    } else {
      problems.require(
        'repoUrl',
        options?.repoUrl,
        matching(/^((https|ssh):\/\/|[\w.-]+@[\w.-]+:)\S+$/, 'the https or ssh address of a Git repository'),
      );
    }
    problems.require('path', options?.path, repositoryPath);
    problems.check('revision', options?.revision, matching(/^\S+$/, 'a branch, tag or commit'));
    problems.check('name', options?.name, dnsLabel);
    problems.check('namespace', options?.namespace, dnsLabel);
    problems.check('project', options?.project, dnsSubdomain);
    problems.check('cascadeDeletes', options?.cascadeDeletes, boolean);
    checkTools(problems, options);
    problems.throwIfAny();
    return new Delivery(
      new ArgoCdDriver({
        repoUrl: options.repoUrl,
        path: normalizePath(options.path),
        revision: options.revision ?? 'HEAD',
        name: options.name ?? 'keelson',
        namespace: options.namespace ?? 'argocd',
        project: options.project ?? 'default',
        cascadeDeletes: options.cascadeDeletes ?? false,
        tools: toolsOf(options),
      }),
      slips,
    );
  }

  /** Plain manifests, for kubectl or any GitOps tool: each chart is rendered with `helm template`, and `apply.sh` applies the stages. */
  public static rendered(options?: RenderedDeliveryOptions): Delivery {
    const slips = madeIn('Delivery.rendered', slipsInOptions('Delivery.rendered', 'k8s.RenderedDeliveryOptions', options));
    const problems = new Problems('Delivery.rendered');
    problems.check('path', options?.path, repositoryPath);
    checkTools(problems, options);
    checkSources(problems, options?.charts);
    problems.throwIfAny();
    // Loaded here, so that the other deliveries do not pay for it at start-up.
    // eslint-disable-next-line @typescript-eslint/no-require-imports
    const { RenderedDriver } = require('./rendered/driver') as typeof import('./rendered/driver');
    return new Delivery(
      new RenderedDriver({
        path: normalizePath(options?.path ?? 'manifests'),
        ...toolsOf(options),
        // Helm would take a relative path such as charts/agent for a chart in a repository.
        charts: (options?.charts ?? []).map((source) => ({ ...source, path: source.path ? path.resolve(source.path) : undefined })),
      }),
      slips,
    );
  }

  /**
   * That of a team's own app, which follows from the platform's.
   *
   * @internal
   */
  public static _ofTeam(team: TeamGrant, options: RenderedDeliveryOptions): Delivery {
    const problems = new Problems('TeamApp');
    checkTools(problems, options);
    checkSources(problems, options.charts);
    if (team.delivery.tool === 'flux') problems.ignored({ charts: options.charts }, "Flux installs the team's releases");
    problems.throwIfAny();
    const rendered = (): Driver => Delivery.rendered({ ...options, path: team.path })._driver;
    return new Delivery(teamDriver(team, toolsOf(options), rendered), []);
  }

  /** @internal */
  public readonly _driver: Driver;

  /**
   * What was wrong with the options, which the app reports.
   *
   * @internal
   */
  public readonly _slips: Slip[];

  private constructor(driver: Driver, slips: Slip[]) {
    this._slips = slips;
    this._driver = driver;
  }
}
