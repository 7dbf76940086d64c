// Sorts the rules into the sections of docs/reference/checks.md, by the folder that defines each.
import * as fs from 'node:fs';
import * as path from 'node:path';
import { CATALOGUE, CatalogueEntry } from '../src/checks/catalogue';
import { RULES } from '../src/checks/rules';

const RULES_FOLDER = path.join(__dirname, '..', 'src', 'checks', 'rules');

/** Each section, with its folders of src/checks/rules. */
const TOPICS: Record<string, string[]> = {
  'Valid objects': ['schemas', 'objects', 'validation'],
  References: ['references'],
  Workloads: ['workloads', 'operations'],
  'Secrets and exposure': ['hygiene'],
  Stages: ['stages'],
  'Flux and Argo CD': ['gitops'],
  'Load balancers': ['alb'],
  'Ingresses, gateways and routes': ['routes'],
  'Policies and calls': ['policy', 'calls'],
  'The mesh': ['istio', 'mesh'],
  'Ambient mode': ['ambient'],
  'The Gateway API': ['gateway-api', 'kube-routes'],
  'Both halves': ['cloud'],
  'Teams and several apps': ['teams', 'apps'],
};

function idsDefinedIn(folder: string): string[] {
  const files = fs
    .readdirSync(path.join(RULES_FOLDER, folder), { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.ts'));
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  const exported = new Set(files.flatMap((file) => Object.values(require(path.join(RULES_FOLDER, folder, file)))));
  return RULES.filter((rule) => exported.has(rule)).map(({ id }) => id);
}

export function rulesByTopic(): Map<string, CatalogueEntry[]> {
  const rules = CATALOGUE.filter(({ source }) => source === 'rule');
  const topics = new Map<string, CatalogueEntry[]>();
  for (const [topic, folders] of Object.entries(TOPICS)) {
    const ids = folders.flatMap(idsDefinedIn);
    const ofTopic = rules.filter(({ id }) => ids.includes(id));
    topics.set(topic, ofTopic);
  }

  const listed = [...topics.values()].flat();
  const missed = rules.filter((rule) => !listed.includes(rule)).map(({ id }) => id);
  if (missed.length > 0) throw new Error(`no topic has the rules ${missed.join(', ')}; add their folder to TOPICS in ${__filename}`);
  return topics;
}
