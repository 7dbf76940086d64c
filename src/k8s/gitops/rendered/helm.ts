import { spawnSync } from 'child_process';
import * as fs from 'fs';
import * as os from 'os';
import * as path from 'path';
import { IConstruct } from 'constructs';
import { Data } from '../../../common/objects';
import { toYaml } from '../../../common/yaml';
import { parse, YAML_LIMITS } from '../../../common/yaml-reader';
import { Release } from '../../core/driver';
import { kubernetesVersionOf } from '../../core/settings';

const TIMEOUT_SECONDS = 300;

/** For an app that states none. Left to Helm, it would change with Helm's own version. */
const DEFAULT_KUBERNETES_VERSION = '1.34';

/** Everything besides the chart that decides what it renders. */
export interface TemplateInput {
  readonly name: string;
  readonly namespace: string;
  /** As YAML. */
  readonly values: string;
  readonly kubernetesVersion: string;
  readonly skipSchemaValidation: boolean;
  /** For `.Capabilities.APIVersions`, besides the few that Helm assumes. */
  readonly apiVersions?: readonly string[];
}

export function templateInput(
  scope: IConstruct,
  { name, namespace, skipSchemaValidation }: Pick<Release, 'name' | 'namespace' | 'skipSchemaValidation'>,
  values: Data,
): TemplateInput {
  const [major, minor, patch = '0'] = (kubernetesVersionOf(scope) ?? DEFAULT_KUBERNETES_VERSION).replace(/^v/, '').split('.');
  return { name, namespace, values: toYaml(values), kubernetesVersion: `v${major}.${minor}.${patch}`, skipSchemaValidation };
}

export interface HelmOutput {
  readonly stdout: string;
  readonly stderr: string;
}

export function warningsIn({ stderr }: HelmOutput): string[] {
  const lines = stderr.split('\n').map((line) => line.trim());
  return [...new Set(lines.filter(Boolean))];
}

/** The Helm 3 or Helm 4 program. */
export class Helm {
  constructor(private readonly program: string) {}

  /** Downloads a release's chart into an empty folder, and returns the archive's path. */
  public pull({ chart, version, repository }: Release, folder: string): string {
    const from = repository.startsWith('oci://') ? [`${repository}/${chart}`] : [chart, `--repo=${repository}`];
    this.run(
      ['pull', ...from, `--version=${version}`, `--destination=${folder}`],
      `check the chart's name and version, log in to ${repository} with helm, or give a local copy in localCopy, or in the rendered delivery's charts under this very name`,
    );
    return path.join(folder, fs.readdirSync(folder)[0]);
  }

  /** The name and version that a folder or archive says it has. */
  public identityOf(chart: string): { name?: string; version: string } {
    const { name, version } = parse(this.run(['show', 'chart', chart], 'mend the chart').stdout, 'Chart.yaml')[0].value as Data;
    return { name, version: String(version) };
  }

  public template(chart: string, input: TemplateInput): HelmOutput {
    return this.run(
      [
        'template',
        input.name,
        chart,
        `--namespace=${input.namespace}`,
        `--kube-version=${input.kubernetesVersion}`,
        '--include-crds',
        '--values=-',
        ...(input.apiVersions ? [`--api-versions=${input.apiVersions.join(',')}`] : []),
        ...(input.skipSchemaValidation ? ['--skip-schema-validation'] : []),
      ],
      "mend the release's values, or the chart",
      input.values,
    );
  }

  private run(args: string[], remedy: string, input: string = ''): HelmOutput {
    const { error, status, signal, stdout, stderr } = spawnSync(this.program, args, {
      input,
      // No render may depend on the cluster that its author happens to use, and debugging would print rendered Secrets.
      env: { ...process.env, KUBECONFIG: os.devNull, HELM_DEBUG: 'false' },
      encoding: 'utf8',
      maxBuffer: YAML_LIMITS.bytes,
      timeout: TIMEOUT_SECONDS * 1000,
    });
    const code = (error as NodeJS.ErrnoException | undefined)?.code;
    if (code === 'ETIMEDOUT') throw new Error(`helm ${args[0]} did not end within ${TIMEOUT_SECONDS} seconds; ${remedy}`);
    if (code === 'ENOBUFS') throw new Error(`helm ${args[0]} wrote more than ${YAML_LIMITS.bytes / 2 ** 20} MiB; ${remedy}`);
    // A helm that fails early leaves its input unread, and has a better reason to give than the broken pipe.
    if (error && code !== 'EPIPE') {
      throw new Error(
        `this render is not in the cache, and ${this.program} cannot be run (${code}); install Helm 3 or 4, or give its path as the delivery's helm`,
      );
    }
    if (status === 0) return { stdout, stderr };
    const said = stderr
      .split('\n')
      .filter((line) => line.trim() && !line.startsWith('Use --debug'))
      .map((line) => `\n    ${line}`)
      .join('');
    throw new Error(`helm ${args[0]} failed with ${signal ?? `status ${status}`}; ${remedy}${said}`);
  }
}
