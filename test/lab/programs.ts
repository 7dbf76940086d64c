import { spawnSync } from 'child_process';
import * as fs from 'fs';
import * as path from 'path';
import { CACHE } from '../../projenrc/upstream';

/** The programs that come from conda-forge, each with its package. */
export const PACKAGES = {
  etcd: 'etcd=3.4.16',
  'kube-apiserver': 'kubernetes-server=1.34.3',
  'kube-controller-manager': 'kubernetes-server=1.34.3',
  'kube-proxy': 'kubernetes-server=1.34.3',
  kubectl: 'kubernetes-client=1.34.3',
  helm: 'kubernetes-helm=4.2.0',
  helm3: 'kubernetes-helm=3.19.0',
  kustomize: 'kustomize=5.8.1',
  opa: 'opa=1.17.0',
  aws: 'awscli=2.36.47',
  jq: 'jq=1.8.2',
  shellcheck: 'shellcheck=0.11.0',
  actionlint: 'actionlint=1.7.12',
} as const;

/** The programs that come from PyPI, each with its requirement. */
export const PYTHON_PACKAGES = {
  moto_server: 'moto[server]==5.2.7',
  'cfn-lint': 'cfn-lint==1.64.0',
  ministack: 'ministack==1.5.33',
} as const;

export type Program = keyof typeof PACKAGES | keyof typeof PYTHON_PACKAGES;

/** Where `npm run lab:install` puts programs. */
export const INSTALL_PREFIX = path.join(CACHE, 'lab');
export const HELM_3_PREFIX = path.join(CACHE, 'helm3');
export const VENV = path.join(CACHE, 'venv');

/** The first program of that name in the lab's install folders or on PATH. */
export function findProgram(name: string, searchPath = process.env.PATH ?? ''): string | undefined {
  const installed = [INSTALL_PREFIX, VENV, HELM_3_PREFIX].map((prefix) => path.join(prefix, 'bin'));
  const folders = [...installed, ...searchPath.split(path.delimiter).filter(Boolean)];
  return folders.map((folder) => path.join(folder, name)).find((file) => fs.existsSync(file));
}

export function notInstalled(program: Program): string {
  return `${program} is not installed; put it on PATH, or install ${program in PACKAGES ? 'micromamba' : 'Python'} and run "npm run lab:install"`;
}

export function programPath(program: Program): string {
  const found = findProgram(program);
  if (!found) throw new Error(notInstalled(program));
  return found;
}

/** All that a program sees of the environment: no proxy, no cloud credential and none of the developer's clusters. */
export const BARE_ENV = { KUBECONFIG: '/dev/null', HOME: path.join(CACHE, 'home') };

/** Runs a program to its end and returns its standard output. A failure throws with its standard error. */
export function run(program: Program, args: string[], input?: string): string {
  const result = spawnSync(programPath(program), args, { input, env: BARE_ENV, encoding: 'utf8', maxBuffer: 2 ** 28, timeout: 100_000 });
  if (result.status !== 0) throw new Error(`${program} ${args.join(' ')} failed: ${result.error?.message ?? result.stderr}`);
  return result.stdout;
}
