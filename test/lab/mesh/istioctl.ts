import { spawnSync } from 'child_process';
import * as fs from 'fs';
import * as path from 'path';
import { ISTIO_VERSION } from './programs';
import { BARE_ENV } from '../programs';

function program(): string {
  return path.resolve(process.env.KEELSON_MESH!, 'istioctl');
}

/** All that istioctl prints, whatever its exit status. It has no kubeconfig and no network, so it can read only files. */
export function istioctl(args: readonly string[], input?: string): string {
  const env = { ...BARE_ENV, PATH: process.env.PATH };
  const { error, stdout, stderr } = spawnSync('unshare', ['--net', program(), ...args], {
    input,
    env,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  if (error) throw error;
  return stdout + stderr;
}

/** Why istioctl cannot run here, if it cannot. */
export function whyNoIstioctl(): string | undefined {
  if (!process.env.KEELSON_MESH) return `KEELSON_MESH is not set; name a folder with istioctl of Istio ${ISTIO_VERSION}`;
  if (!fs.existsSync(program())) return `${process.env.KEELSON_MESH} lacks istioctl; see docs/testing.md`;
  if (spawnSync('unshare', ['--net', 'true']).status !== 0) return 'network namespaces cannot be made; run as root';
  const version = istioctl(['version', '--remote=false', '--short']).trim();
  return version.includes(ISTIO_VERSION) ? undefined : `${program()} says "${version}"; use that of Istio ${ISTIO_VERSION}`;
}
