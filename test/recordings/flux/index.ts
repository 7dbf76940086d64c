// What real Flux did with each change of the scenarios, and what `keelson diff` says that it will do.
// test/live/flux/changes.test.ts makes the recording.
import * as fs from 'fs';
import * as path from 'path';
import * as yaml from 'js-yaml';
import { effectsOf } from '../../../src/analysis/diff';
import { Change } from '../../../src/analysis/diff/change';
import { Effect } from '../../../src/analysis/diff/effect';
import { describe } from '../../../src/manifest/resource';
import { STAGES } from '../../../src/manifest/stages';
import { readInput } from '../../../src/sources/input';

/** Each list has names such as `Deployment shop/cart`, and is left out if it is empty. */
export interface Observed {
  /** The objects that the commit added, changed or removed, which ties the recording to its scenario. */
  readonly edits: string[];
  /** Gone, or held back only by a finalizer. */
  readonly deleted?: string[];
  /** There again, with another UID. */
  readonly replaced?: string[];
  /** The deleted objects that still had the load balancer controller's finalizer once all had settled. */
  readonly hanging?: string[];
  /** What running pods named and no longer had, while their own stage was yet to be applied. */
  readonly lacking?: string[];
  readonly stuck?: { readonly stage: string; readonly reason: string };
  /** What the cluster had beforehand for each release and StatefulSet, although no manifest declares it. */
  readonly made?: Record<string, string[]>;
}

/** By scenario, then by change. */
export type Recording = Record<string, Record<string, Observed>>;

/** What can be both predicted and observed. */
export interface Verdict {
  /** The objects whose UID is gone. */
  readonly lost: string[];
  readonly hanging: string[];
  readonly lacking: string[];
  readonly stuck?: string;
}

const FILE = path.join(__dirname, 'changes.yaml');
const HEADER = '# Written by a run of test/live/flux/changes.test.ts with KEELSON_RECORD=1. Never edit it.\n';

export function loadRecording(): Recording {
  return fs.existsSync(FILE) ? (yaml.load(fs.readFileSync(FILE, 'utf8')) as Recording) : {};
}

/** Keeps what is recorded of the other scenarios that still exist. */
export function record(scenario: string, changes: Record<string, Observed>, scenarios: readonly string[]): void {
  const all = { ...loadRecording(), [scenario]: changes };
  const isEmpty = (value: unknown) => typeof value === 'object' && Object.keys(value!).length === 0;
  const text = JSON.stringify(Object.fromEntries(scenarios.map((name) => [name, all[name]])), (_, value) =>
    isEmpty(value) ? undefined : value,
  );
  fs.writeFileSync(FILE, HEADER + yaml.dump(JSON.parse(text), { flowLevel: 3, lineWidth: -1 }));
}

export function changeBetween(before: string, after: string): Change {
  return new Change(readInput([before], {}).snapshot, readInput([after], {}).snapshot);
}

/** Flux's own objects are left out, since their settings change with Keelson. */
export function editsOf({ added, changed, removed }: Change): string[] {
  const signed = Object.entries({ '+': added, '~': changed.map(({ after }) => after), '-': removed });
  return signed.flatMap(([sign, resources]) => resources.filter(({ stage }) => stage).map((one) => `${sign}${describe(one)}`)).sort();
}

export function observedVerdict({ deleted = [], replaced = [], hanging = [], lacking = [], stuck }: Observed): Verdict {
  // A HelmChart is Flux's cached copy of a chart, and comes and goes with its release as a ReplicaSet does with a Deployment.
  const lost = [...deleted, ...replaced].filter((name) => !name.startsWith('HelmChart '));
  return { lost: sorted(lost), hanging, lacking, stuck: stuck?.stage };
}

/** @param made says only what a release or a StatefulSet consists of, since diff sees neither a chart nor a cluster */
export function predictedVerdict(change: Change, made: Observed['made'] = {}): Verdict {
  const effects = effectsOf(change).filter(({ waitsFor }) => !waitsFor);
  const namesOf = (id: string) => sorted(effects.filter((effect) => effect.id === id).map(({ resource }) => describe(resource)));
  return {
    lost: sorted(effects.flatMap((effect) => lostBy(change, effect, made[describe(effect.resource)] ?? []))),
    hanging: namesOf('finalizer-stranded'),
    lacking: namesOf('pruned-while-in-use'),
    stuck: STAGES.find((stage) => effects.some(({ stops }) => stops === stage)),
  };
}

function lostBy(change: Change, { id, resource, details = [], alsoDeleted = [] }: Effect, made: string[]): string[] {
  const named = [resource, ...alsoDeleted].map(describe);
  const says = (words: string) => details.some((line) => line.includes(words));
  const staysInItsStage = change.later(resource)?.stage === change.earlier(resource)?.stage;
  switch (id) {
    case 'object-deleted':
    case 'object-recreated':
    case 'job-rerun':
      return says("pods' claims are deleted") ? [...named, ...made] : named;
    case 'release-left-running':
      return staysInItsStage ? [] : named;
    case 'release-uninstalled': {
      // In the one chart that is moved, only the claim names no namespace.
      const deleted = says('names no namespace is left running') ? made.filter((name) => !name.startsWith('PersistentVolumeClaim ')) : made;
      return [...(staysInItsStage ? named.slice(1) : named), ...deleted];
    }
    default:
      return [];
  }
}

function sorted(names: readonly string[]): string[] {
  return [...new Set(names)].sort();
}
