// Small repositories, for the tests of units with and without the programs that render.
import * as path from 'path';
import { toYaml } from '../../src/common/yaml';
import { folderOf, reportOn, streamOf } from '../cli/run';

export type Files = Record<string, string | object | object[]>;

export function repositoryOf(files: Files): string {
  const textOf = (content: Files[string]) => (typeof content === 'string' ? content : streamOf([content].flat()));
  return folderOf(Object.fromEntries(Object.entries(files).map(([name, content]) => [name, textOf(content)])));
}

/** The report on a repository, with paths from its root. */
export function checked(files: Files, ...args: string[]) {
  const root = repositoryOf(files);
  const text = JSON.stringify(reportOn(root, ...args));
  const report = JSON.parse(text.replaceAll(root + path.sep, '').replaceAll(root, '.'));
  const withStatus = (wanted: string): string[] =>
    report.findings.filter(({ status }: any) => status === wanted).map(({ file, line, id }: any) => `${file}:${line} ${id}`);
  const units: string[] | undefined = report.units?.map(({ name, objects }: any) => `${name} ${objects}`);
  return {
    report,
    text,
    units,
    errors: withStatus('error'),
    warnings: withStatus('warning'),
    unknowns: withStatus('unknown'),
    notes: report.notes as string[],
  };
}

export const configMap = (name: string, data: object = {}) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, data });
export const namespace = (name: string) => ({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } });

export const fluxKustomization = (name: string, spec: object) => ({
  apiVersion: 'kustomize.toolkit.fluxcd.io/v1',
  kind: 'Kustomization',
  metadata: { name, namespace: 'flux-system' },
  spec: { interval: '10m', prune: true, sourceRef: { kind: 'GitRepository', name: 'flux-system' }, ...spec },
});

export const application = (name: string, source: object, destination: object = {}) => ({
  apiVersion: 'argoproj.io/v1alpha1',
  kind: 'Application',
  metadata: { name, namespace: 'argocd' },
  spec: {
    project: 'default',
    source: { repoURL: 'https://git.example.com/platform.git', ...source },
    destination: { server: 'https://kubernetes.default.svc', namespace: name, ...destination },
  },
});

export const chartOf = (folder: string, template: string, values: object = {}): Files => ({
  [`${folder}/Chart.yaml`]: { apiVersion: 'v2', name: 'web', version: '1.0.0' },
  [`${folder}/values.yaml`]: toYaml(values),
  [`${folder}/templates/all.yaml`]: template,
});
