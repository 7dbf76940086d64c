import * as path from 'path';
import { ApiObject, App, Chart, IResolver } from 'cdk8s';
import { Delivery } from './delivery';
import { acrossEnvironments } from './environment-findings';
import { fileCollisions, stageFiles, teamAppliers } from './layout';
import { boolean, nonBlank, oneOf } from '../../common/formats';
import { dnsLabel, kindWithGroup } from '../../common/names';
import { groupBy, isPlainObject } from '../../common/objects';
import { realPath } from '../../common/output/disk';
import { leftoversIn, staleEnvironmentsIn } from '../../common/output/environments';
import { Consent } from '../../common/output/refusals';
import { describeChanges, Placement, writeOutputs } from '../../common/output-folder';
import { Problems, problemsError, show } from '../../common/problems';
import { slipsInProps } from '../../common/slips';
import { kubernetesVersion } from '../../common/versions';
import { toYaml } from '../../common/yaml';
import { acknowledgementKey } from '../../manifest/acknowledgements';
import { INERT } from '../../manifest/products';
import { qualifiedName, Resource } from '../../manifest/resource';
import { Snapshot } from '../../manifest/snapshot';
import { StageName, STAGES } from '../../manifest/stages';
import { declaredReleases } from '../../model/releases';
import { EXTERNAL_SERVICES } from '../../model/sight';
import { AppFinding, contextOf } from '../core/context';
import { Driver } from '../core/driver';
import { inspect } from '../core/inspect';
import { reportSlips } from '../core/props';
import { RenderedObject } from '../core/render';
import { CDK_TOKEN_OBJECTS } from '../core/resolve';
import { configure, isRetained } from '../core/settings';
import { Stage } from '../core/staging';
import { addToolAnnotations } from '../core/stamping';
import { lineOf, printWarnings, takeUnprinted } from '../core/warnings';

/** Properties for `GitOpsApp`. */
export interface GitOpsAppProps {
  /** The tool that applies the repository, and where the repository sits in Git. */
  readonly delivery: Delivery;

  /**
   * The cluster's Kubernetes version, such as `1.34`.
   *
   * @default - unknown, so nothing is checked against it
   */
  readonly kubernetesVersion?: string;

  /**
   * Whether the cluster runs any pods on Fargate. If so, a DaemonSet that would land there is an error.
   *
   * @default false
   */
  readonly fargate?: boolean;

  /**
   * Custom kinds whose controllers make no pods, Services or other Kubernetes objects, such as `PodLogs.monitoring.grafana.com`.
   *
   * Any other unfamiliar kind might create a Service or workload, so one that is missing from its namespace is reported as unknown.
   *
   * @default - only the common kinds that Keelson knows, such as PodMonitor and HTTPRoute
   */
  readonly inertKinds?: string[];

  /**
   * The folder to write to. Leave it out when you run `cdk8s synth`, which chooses the folder.
   *
   * `GitOpsApp.synthEnvironments` writes each environment to a folder below it.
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
   * `keelson publish` then needs `--allow-empty` too.
   *
   * @default false
   */
  readonly allowEmpty?: boolean;

  /**
   * The `name` that the delivery had before a rename, so that this app may remove objects that were written to `outdir` under it.
   *
   * `keelson publish` then needs `--previous-name` too.
   *
   * @default - none, so synth refuses to remove objects that were deployed under another name
   */
  readonly previousName?: string;
}

/** The real paths of the folders that this process has written, which a second app must not take. */
const synthesized = new Set<string>();

/** An app with an error has no objects here. */
interface Rendered {
  readonly findings: readonly AppFinding[];
  readonly staged: RenderedObject[];
  readonly sequence: RenderedObject[];
  readonly unknowns: number;
}

/** An app that has passed its checks, and is yet to be written. */
interface Prepared extends Placement {
  /** A line that counts its objects. */
  readonly summary: string;
  readonly unknowns: number;
}

/** A cdk8s app that describes one cluster, checks it as a whole, and writes it as a repository of ordered stages. */
export class GitOpsApp extends App {
  /**
   * Synthesizes an app for each environment, such as `{ staging, production }`, into a folder of that name in their common `outdir`.
   *
   * Call it once, in place of each app's `synth()`. All the apps are checked first, and if anything is wrong with one, none is written.
   */
  public static synthEnvironments(environments: Record<string, GitOpsApp>): void {
    const outdir = commonOutdir(environments);
    const leftovers = leftoversIn(outdir, Object.keys(environments));
    const all = Object.entries(environments).map(([name, app]) => ({ name, app, rendered: app.render() }));

    const warnings = acrossEnvironments(all.map(({ name, app, rendered }) => [name, takeUnprinted(app, rendered.findings)]));
    for (const { status, line } of warnings) process.stderr.write(`${status}: ${line}\n`);
    const errors = acrossEnvironments(all.map(({ name, rendered }) => [name, rendered.findings.filter(isError)]));
    const problems = [...leftovers, ...errors.map(({ line }) => line)];
    if (problems.length > 0) throw problemsError(problems);
    write(all.map(({ name, app, rendered }) => app.prepare(path.join(outdir, name), rendered)));
  }

  private readonly driver: Driver;
  private readonly sequence: ReadonlyMap<StageName, ApiObject>;
  private readonly consent: Consent;

  constructor(props: GitOpsAppProps) {
    super({
      outdir: props?.outdir ?? process.env.CDK8S_OUTDIR ?? 'cdk8s.out',
      resolvers: [...(props?.resolvers ?? []), CDK_TOKEN_OBJECTS],
    });
    const slips = slipsInProps('GitOpsApp', 'k8s.GitOpsAppProps', props);
    const problems = new Problems('GitOpsApp');
    problems.require('delivery', props?.delivery, (value) =>
      value._driver ? undefined : 'is not a Delivery; write Delivery.flux({ path }), for example',
    );
    problems.check('kubernetesVersion', props?.kubernetesVersion, kubernetesVersion);
    problems.check('fargate', props?.fargate, boolean);
    problems.checkEach('inertKinds', props?.inertKinds, kindWithGroup);
    problems.check('outdir', props?.outdir, (outdir) => nonBlank(outdir) ?? otherThanTheCliChose(outdir));
    problems.check('allowEmpty', props?.allowEmpty, boolean);
    problems.check('previousName', props?.previousName, nonBlank);
    problems.throwIfAny();

    this.consent = { allowEmpty: props.allowEmpty, previousName: props.previousName };
    this.driver = props.delivery._driver;
    const facts = {
      kubernetesVersion: props.kubernetesVersion ?? undefined,
      fargate: props.fargate ?? false,
      inertKinds: [...(props.inertKinds ?? [])],
    };
    const context = contextOf(this);
    context.cluster = { driver: this.driver, facts };
    context.finalChecks.add(fileCollisions);
    reportSlips(this, [...slips, ...props.delivery._slips]);
    const stages = new Chart(this, '@stages');
    configure(stages, { isUnstaged: true });
    this.sequence = this.driver.sequence(stages);
  }

  /** The object that applies a stage, for patches such as SOPS decryption. It is a Kustomization, or Argo CD's root Application. */
  public stageObject(stage: Stage): ApiObject {
    const problems = new Problems('GitOpsApp');
    problems.require(
      'stage',
      stage,
      (value) => oneOf(Stage)(value) ?? (this.sequence.has(value) ? undefined : 'is applied by no object under this delivery'),
    );
    problems.throwIfAny();
    return this.sequence.get(stage)!;
  }

  /**
   * Checks the app and writes the repository. Files from an earlier run that are no longer needed are removed, other
   * files are left alone, and if anything is wrong nothing is written.
   */
  public override synth(): void {
    write([this.prepare(this.outdir, this.renderOrThrow())]);
    for (const folder of staleEnvironmentsIn(this.outdir, this.driver.path, synthesized)) {
      process.stderr.write(`${folder} holds an app that this run has not written; delete that folder if it is no longer needed\n`);
    }
  }

  /** Checks the app and returns the objects of all stages, in order, as one YAML stream. */
  public override synthYaml(): string {
    const { staged } = this.renderOrThrow();
    return STAGES.flatMap((stage) => staged.filter((resource) => resource.stage === stage))
      .map(({ manifest }) => toYaml(manifest))
      .join('---\n');
  }

  private prepare(folder: string, { staged, sequence, unknowns }: Rendered): Prepared {
    const files = stageFiles(staged);
    for (const [file, content] of Object.entries(this.driver.rootFiles(sequence, staged, teamAppliers(sequence)))) files.set(file, content);
    const { extraFiles } = contextOf(this);
    const output = new Snapshot(staged, contextOf(this).cluster?.facts);
    for (const [file, contentOf] of extraFiles) files.set(file, contentOf(output));
    const counts = STAGES.map((stage) => `${stage} ${staged.filter((resource) => resource.stage === stage).length}`);
    return {
      folder,
      output: { path: this.driver.path, files },
      circumstances: { ...this.consent, synthesized },
      summary: `${staged.length} objects for ${this.driver.tool} at ${this.driver.path}: ${counts.join(', ')}`,
      unknowns,
    };
  }

  private renderOrThrow(): Rendered {
    const rendered = this.render();
    printWarnings(this, rendered.findings);
    const errors = rendered.findings.filter(isError).map(lineOf);
    if (errors.length > 0) throw problemsError(errors);
    return rendered;
  }

  private render(): Rendered {
    const { resources, previewed, findings } = inspect(this);
    for (const action of contextOf(this).afterChecks) action();
    if (findings.some(isError)) return { findings, staged: [], sequence: [], unknowns: 0 };

    const staged = resources.filter(({ stage }) => stage);
    for (const resource of staged) this.annotate(resource);
    findings.forEach(recordAcknowledgement);
    recordStrays(staged, previewed);
    const unknowns = findings.filter(({ status, isOfPreview }) => status === 'unknown' && !isOfPreview).length;
    return { findings, staged, sequence: resources.filter(({ stage }) => !stage), unknowns };
  }

  private annotate(resource: RenderedObject): void {
    const { metadata } = resource.manifest;
    if (isRetained(resource.object, resource.kind)) addToolAnnotations(resource.manifest, this.driver.retentionAnnotations);
    // Written down, so that `keelson check` on the output agrees with synth.
    if (contextOf(this).cluster?.facts.inertKinds?.includes(resource.kind)) {
      metadata.annotations = { ...metadata.annotations, [INERT]: 'true' };
    }
    const staging = this.driver.stageAnnotations?.(resource);
    if (staging) metadata.annotations = { ...metadata.annotations, ...staging };
  }
}

function isError({ status }: AppFinding): boolean {
  return status === 'error';
}

function write(apps: readonly Prepared[]): void {
  const changes = writeOutputs(apps);
  for (const [index, { folder, summary, unknowns }] of apps.entries()) {
    synthesized.add(realPath(folder));
    // `cdk8s synth` swallows stdout.
    process.stderr.write(`${summary}\n${folder}: ${describeChanges(changes[index])}\n`);
    if (unknowns === 0) continue;
    process.stderr.write(`${unknowns} ${unknowns === 1 ? 'link' : 'links'} could not be judged; \`keelson check ${folder}\` lists them\n`);
  }
}

/** It throws unless each environment has a name fit for a folder and an app of its own, and all have one `outdir`. */
function commonOutdir(environments: Record<string, GitOpsApp>): string {
  const problems = new Problems('GitOpsApp.synthEnvironments');
  if (!isPlainObject(environments) || Object.keys(environments).length === 0) {
    problems.add(`environments ${show(environments)} is not a map from names to apps; write { staging, production }, for example`);
    problems.throwIfAny();
  }
  problems.checkMap('environments', environments, dnsLabel, (app) =>
    app instanceof GitOpsApp ? undefined : 'is not a GitOpsApp or a TeamApp',
  );
  problems.throwIfAny();

  const entries = Object.entries(environments);
  const [firstName, { outdir }] = entries[0];
  for (const [name, app] of entries) {
    const [owner] = entries.find(([, other]) => other === app)!;
    if (owner !== name) problems.add(`${owner} and ${name} are the same app; make an app for each environment`);
    if (path.resolve(app.outdir) !== path.resolve(outdir)) {
      problems.add(`${firstName} has the outdir ${show(outdir)} and ${name} has ${show(app.outdir)}; give all the same, or leave it out`);
    }
  }
  problems.throwIfAny();
  return outdir;
}

/** Writes it on the object, so that `keelson check` on the output agrees with synth. */
function recordAcknowledgement({ id, resource, acknowledgement }: AppFinding): void {
  if (!resource || resource.previewedFrom || !acknowledgement || acknowledgement.annotated) return;
  const { metadata } = resource.manifest;
  metadata.annotations = { ...metadata.annotations, [acknowledgementKey(id)]: acknowledgement.reason };
}

/** `keelson check` expects a release's Services in the release's namespace, and would call one that is in another missing. */
function recordStrays(staged: readonly Resource[], previewed: readonly Resource[]): void {
  const services = previewed.filter(({ kind }) => kind === 'Service');
  const strays = services.filter(
    ({ namespace, previewedFrom }) => namespace !== declaredReleases(new Snapshot([previewedFrom!]))[0].namespace,
  );
  const byNamespace = groupBy(strays, ({ namespace }) => namespace);
  for (const { kind, name, manifest } of staged) {
    if (kind !== 'Namespace' || !byNamespace.has(name)) continue;
    const own: string | undefined = manifest.metadata.annotations?.[EXTERNAL_SERVICES];
    const keys = [own ?? [], byNamespace.get(name)!.map(qualifiedName).sort()].flat();
    manifest.metadata.annotations = { ...manifest.metadata.annotations, [EXTERNAL_SERVICES]: keys.join(',') };
  }
}

function otherThanTheCliChose(outdir: string): string | undefined {
  const chosen = process.env.CDK8S_OUTDIR;
  if (!chosen || path.resolve(chosen) === path.resolve(outdir)) return undefined;
  return `is not ${chosen}, where \`cdk8s synth\` will look for the output; leave outdir out, or run the program directly; for several apps, leave it out and call GitOpsApp.synthEnvironments({ staging, production })`;
}
