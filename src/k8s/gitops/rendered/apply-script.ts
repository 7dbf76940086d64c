import { ChartObject } from './chart-object';
import { GENERATED_HEADER } from '../../../common/output-folder';
import { CRD } from '../../../manifest/kinds';
import { Resource } from '../../../manifest/resource';
import { STAGES } from '../../../manifest/stages';
import { asksToBeReplaced } from '../../../model/replacement';
import { ROLLED_OUT_KINDS } from '../../../model/stage-order';
import { pathInStage } from '../layout';

/** How long a workload that belongs to no release may take. */
const DEFAULT_WAIT_SECONDS = 300;

const preamble = (deletes: string): string => `#!/bin/sh
${GENERATED_HEADER}#
# Applies the stages in order, and deletes ${deletes}. Arguments go to every kubectl: sh apply.sh --context production
set -eu
root=$(dirname -- "$0")

# A webhook answers a moment after its pods are ready, and some controllers make CRDs of their own, so these two
# failures are tried again for two minutes.
apply() {
  stage=$1
  shift
  echo "Applying $stage"
  tries=1
  until output=$(kubectl "$@" apply --server-side --force-conflicts --field-manager=keelson --kustomize "$root/$stage" 2>&1); do
    case $output in
      *'failed calling webhook'* | *'no matches for kind'*) tries=$((tries + 1)) ;;
      *) tries=0 ;;
    esac
    if [ "$tries" -eq 0 ] || [ "$tries" -gt 40 ]; then
      printf '%s\\n' "$output" "The stage $stage failed, and no later stage was applied." >&2
      exit 1
    fi
    echo "Waiting for a webhook or a kind that $stage needs"
    sleep 3
  done
  printf '%s\\n' "$output"
}
`;

const REPLACE = `
# Deletes a Job if the API server cannot change it in place, so that its stage creates it again. Any other error is left to the stage.
replace() {
  job=$root/$1
  shift
  case $(kubectl "$@" apply --server-side --force-conflicts --field-manager=keelson --dry-run=server --filename "$job" 2>&1) in
    *'field is immutable'* | *'can only be modified in tandem'*)
      kubectl "$@" delete --cascade=foreground --timeout=${DEFAULT_WAIT_SECONDS}s --filename "$job"
      ;;
  esac
}
`;

function quoted(word: string): string {
  return /^[\w./=-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** A POSIX shell script that applies each stage once the one before is ready. */
export function applyScript(staged: readonly Resource[]): string {
  const steps = STAGES.flatMap((stage) => {
    const resources = staged.filter((resource) => resource.stage === stage);
    // kubectl refuses to apply nothing.
    if (resources.length === 0) return [];
    // Nothing follows the last stage, whose pods may well wait for something that is deployed afterwards.
    const waits = stage === STAGES.at(-1) ? [] : [...crdWait(resources), ...rolloutWaits(resources)];
    return [`\n${[...replacements(resources), `apply ${stage} "$@"`, ...waits].join('\n')}\n`];
  });
  const functions = staged.some(asksToBeReplaced) ? preamble('only changed Jobs') + REPLACE : preamble('nothing');
  return functions + steps.join('');
}

function replacements(resources: readonly Resource[]): string[] {
  const files = resources.filter(asksToBeReplaced).map((job) => `${job.stage}/${pathInStage(job)}`);
  return files.sort().map((file) => `replace ${quoted(file)} "$@"`);
}

function crdWait(resources: readonly Resource[]): string[] {
  const crds = resources
    .filter(({ kind }) => kind === CRD)
    .map(({ name }) => quoted(`crd/${name}`))
    .sort();
  return crds.length > 0 ? [['kubectl "$@" wait --for=condition=Established --timeout=60s', ...crds].join(' \\\n  ')] : [];
}

function rolloutWaits(resources: readonly Resource[]): string[] {
  // kubectl has no status for a workload that is updated only as its pods are deleted, and a paused one never finishes.
  return resources
    .filter(({ kind, manifest: { spec } }) => ROLLED_OUT_KINDS.has(kind) && spec?.updateStrategy?.type !== 'OnDelete' && !spec?.paused)
    .map((resource) => {
      const seconds = ChartObject.behind(resource)?.release.waitSeconds ?? DEFAULT_WAIT_SECONDS;
      return `kubectl "$@" rollout status ${quoted(`--namespace=${resource.namespace}`)} ${quoted(`${resource.kind.toLowerCase()}/${resource.name}`)} --timeout=${seconds}s`;
    })
    .sort();
}
