import { execFileSync, spawnSync } from 'child_process';
import * as fs from 'fs';
import * as path from 'path';
import { findProgram, HELM_3_PREFIX, INSTALL_PREFIX, PACKAGES, PYTHON_PACKAGES, VENV } from './programs';
import { CACHE } from '../../projenrc/upstream';

/** With `--pinned`, the programs on PATH do not count. */
function missingOf(packages: Record<string, string>): [program: string, spec: string][] {
  return Object.entries(packages).filter(([program]) => !findProgram(program, process.argv.includes('--pinned') ? '' : undefined));
}

/** Installs the programs that are missing, or says what to install. */
function installFromCondaForge(): string {
  const missing = missingOf(PACKAGES);
  if (missing.length === 0) return 'the programs from conda-forge are installed';

  const programs = missing.map(([program]) => program).join(', ');
  const packages = [...new Set(missing.map(([, spec]) => spec))];
  const micromamba = findProgram('micromamba');
  if (!micromamba) {
    return (
      `cannot install ${programs} without micromamba; put them on PATH, or install micromamba, ` +
      `which then takes ${packages.join(' ')} from conda-forge`
    );
  }

  const install = (prefix: string, specs: string[]) => {
    // `create` would replace an environment, and with it the programs that were not missing.
    const verb = fs.existsSync(path.join(prefix, 'conda-meta')) ? 'install' : 'create';
    const args = [verb, '--yes', '--quiet', '--prefix', prefix, '--override-channels', '--channel', 'conda-forge', ...specs];
    if (spawnSync(micromamba, args, { stdio: 'inherit' }).status !== 0) {
      throw new Error(`micromamba could not install ${specs.join(' ')}; put ${programs} on PATH instead`);
    }
  };

  // An environment holds one version of a package, so the older Helm has its own.
  const shared = packages.filter((spec) => spec !== PACKAGES.helm3);
  if (shared.length > 0) install(INSTALL_PREFIX, shared);
  if (packages.includes(PACKAGES.helm3)) {
    install(HELM_3_PREFIX, [PACKAGES.helm3]);
    fs.renameSync(path.join(HELM_3_PREFIX, 'bin', 'helm'), path.join(HELM_3_PREFIX, 'bin', 'helm3'));
  }
  return `installed ${programs} in ${CACHE}`;
}

function installFromPyPi(): string {
  const programs = missingOf(PYTHON_PACKAGES)
    .map(([program]) => program)
    .join(', ');
  if (!programs) return 'the programs from PyPI are installed';

  // moto requires cfn-lint at any version, so one is never installed without the pin of the other.
  const requirements = Object.values(PYTHON_PACKAGES);
  const python = findProgram('python3');
  if (!python) return `cannot install ${programs} without python3; put them on PATH, or install Python 3.10 or later`;
  const succeeds = (program: string, ...args: string[]) => spawnSync(program, args, { stdio: 'inherit' }).status === 0;
  // Python compiles a module when it is first imported, and most of these never are.
  const install = ['install', '--quiet', '--no-compile', ...requirements];
  if (!succeeds(python, '-m', 'venv', VENV) || !succeeds(path.join(VENV, 'bin', 'pip'), ...install)) {
    throw new Error(`pip could not install ${requirements.join(' ')}; put ${programs} on PATH instead`);
  }
  return `installed ${programs} in ${VENV}`;
}

/** The tests start the AWS CLI hundreds of times, and Python's garbage collector would take a third of each run. */
function collectLessOften(prefix: string): void {
  const python = path.join(prefix, 'bin', 'python');
  if (!fs.existsSync(python)) return;
  const packages = execFileSync(python, ['-c', 'import site; print(site.getsitepackages()[0])'], { encoding: 'utf8' }).trim();
  fs.writeFileSync(path.join(packages, 'keelson-lab.pth'), 'import atexit, gc; gc.set_threshold(500_000); atexit.register(gc.freeze)\n');
}

console.log(installFromCondaForge());
console.log(installFromPyPi());
for (const prefix of [INSTALL_PREFIX, VENV]) collectLessOften(prefix);
