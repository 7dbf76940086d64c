import * as fs from 'node:fs';
import * as path from 'node:path';
import { rulesByTopic } from './rule-topics';
import { CATALOGUE, CatalogueEntry } from '../src/checks/catalogue';
import {
  ALB_CONTROLLER,
  EXTERNAL_DNS,
  hasBrokenGatewaySchema,
  ISTIO,
  ISTIO_AMBIENT,
  ISTIO_KUBERNETES_RANGES,
} from '../src/k8s/helm/compatibility';
import { GROUPS, NEWEST_MINOR, OLDEST_MINOR } from '../src/manifest/schema/tables/index.generated';

/** The pages that are written from the source, by their path in the repository. */
export const GENERATED_PAGES: Record<string, () => string> = {
  'docs/reference/compatibility.md': compatibilityPage,
  'docs/reference/checks.md': checksPage,
};

function table(head: string[], rows: string[][]): string {
  return [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

function compatibilityPage(): string {
  const rendered = [ISTIO, ISTIO_AMBIENT, ALB_CONTROLLER, EXTERNAL_DNS].map(({ name, charts, versions }) => [
    name,
    charts.map((chart) => `\`${chart}\``).join(', '),
    versions.join(', '),
  ]);
  const ranges = Object.entries(ISTIO_KUBERNETES_RANGES).map(([istio, { oldest, newest }]) => [istio, `${oldest} to ${newest}`]);
  const { peerDependencies, engines } = JSON.parse(fs.readFileSync(path.join(__dirname, '..', 'package.json'), 'utf8'));
  const peers = Object.entries<string>(peerDependencies).map(([name, range]) => [name, `\`${range}\``]);
  return `<!-- Written from package.json and src/k8s/helm/compatibility.ts by \`npm run docgen\`. Do not edit. -->

# Compatibility

[Upgrading](../upgrading.md) says what stays the same from one release of Keelson to the next.

## Libraries

The package is tested with the lowest and the newest version in each library's range.

${table(['Needs', 'Version'], [['Node.js, for Python users too', `\`${engines.node}\``], ...peers])}

## Rendered charts

These versions were rendered with Helm 4 and the values that Keelson emits, from the charts at the projects' git tags.
That runs no controller or proxy; [What was tested](../tested.md) lists those that were run. Any other version of these charts gets the warning \`untested-version\`.

${table(['Product', 'Charts', 'Versions'], rendered)}

A version in this table is not a recommendation: it may be out of support or have known vulnerabilities. Check
[Istio's security bulletins](https://istio.io/latest/news/security/), and prefer a patched version to a rendered one.

\`IstioFoundation\` refuses Istio older than 1.24.0, and in ambient mode older than 1.26.0.

Under Helm 3.18.5 and later, the schema of older gateway charts rejects all values, so Keelson turns schema validation off for them. That applies to
all of Istio 1.24, and to the patches before 1.25.5, 1.26.4 and 1.27.1. In the table, those are ${ISTIO.versions.filter(hasBrokenGatewaySchema).join(' and ')}.

\`base\`, \`cni\` and \`gateway\` are common names. In a \`HardenedHelmRelease\` of your own they count as Istio's only when the
repository's address has the word \`istio\` in it.

## Istio and Kubernetes

These are the ranges that the Istio project supports; Keelson did not test them. An app whose \`kubernetesVersion\` is outside
the range gets the warning \`istio-kubernetes-skew\`.

${table(['Istio', 'Kubernetes'], ranges)}
`;
}

function rowOf({ id, severity, fatal, summary, consequence }: CatalogueEntry): string[] {
  const cells = [`\`${id}\``, fatal ? 'fatal' : severity, summary];
  return consequence ? [...cells, consequence] : cells;
}

function ruleSections(): string {
  const sections = [...rulesByTopic()].map(([topic, rules]) => {
    return `### ${topic}\n\n${table(['Id', 'Severity', 'Rule', 'Otherwise'], rules.map(rowOf))}`;
  });
  return sections.join('\n\n');
}

function constructTable(source: CatalogueEntry['source']): string {
  const entries = CATALOGUE.filter((entry) => entry.source === source);
  entries.sort((one, other) => one.id.localeCompare(other.id, 'en'));
  return table(['Id', 'Severity', 'When'], entries.map(rowOf));
}

function pinnedReleases(): string[] {
  return [...new Set([...GROUPS.values()].map(({ release }) => release))].filter((release) => release !== 'Kubernetes').sort();
}

function checksPage(): string {
  return `<!-- Written from src/checks/catalogue.ts by \`npm run docgen\`. Do not edit. -->

# Checks

This page lists every check that Keelson has. At synth, the [rules](#rules) read the final manifests, after patches.
[\`keelson check\`](command-line.md) runs the same rules on any YAML. [Concepts](../concepts.md#findings) explains errors, warnings and unknowns.

## Listing and acknowledging findings

[Acknowledge a finding](../concepts.md#findings) by its id. For a guardrail, the id is its name.

\`\`\`ts
import { Chart } from 'cdk8s';
import * as k8s from 'cdk8s-keelson/k8s';

const app = new k8s.GitOpsApp({ delivery: k8s.Delivery.flux({ path: 'clusters/production/platform' }) });
const mesh = new k8s.IstioFoundation(new Chart(app, 'platform'), 'mesh', { version: '1.30.8' });
k8s.Findings.of(mesh).acknowledge('untested-version', 'a security patch that has run on staging');

// In a test: what is left, without writing or printing anything.
if (k8s.Findings.of(app).list().length > 0) throw new Error('the platform has open findings');
app.synth();
\`\`\`

Synth warns if you acknowledge a fatal finding, or an id that does not exist.

\`list()\` returns the errors and warnings of a construct and everything below it. For an app, that includes everything that would stop
synth, except problems with the output folder and cycles of cdk8s's \`addDependency\`.

## Missing or unknown

Keelson reports a missing object, such as the Service that a route leads to, only if nothing else could create it. So the result is
[unknown](../concepts.md#unknowns) in these namespaces:

- One whose Namespace is not among the manifests, and \`kube-system\`, \`kube-public\` and \`kube-node-lease\`.
- One with a Helm release that is not rendered, other than Istio's gateway chart.
- One in which a \`serviceRef\` names a Service that is defined elsewhere.
- One to which Flux or Argo CD applies a folder that is not among the manifests.

A custom resource in the namespace may also create objects:

| The custom resource | A missing object is |
| --- | --- |
| Creates nothing, like a PodMonitor or a kind that you [declare inert](command-line.md#unknowns) | Reported |
| Is known to create objects, like a Flagger Canary | Unknown if it is of a kind that the resource creates. Otherwise it is reported |
| Is of a kind that Keelson does not know | Unknown if it is a workload, Service, ServiceAccount, ConfigMap, Secret or volume claim. Otherwise it is a warning |

Some objects are often made outside Git, so their absence is normally unknown:

- A Secret. Keelson does recognize those that External Secrets, Sealed Secrets, cert-manager and the Secrets Store CSI driver will make.
- A CRD. Keelson does recognize those that common charts install.
- An object with no namespace, such as a ClusterRole. It is reported if its name looks like a misspelling of a known one.

In a plain cdk8s \`App\`, the rules see only Keelson's own objects, so nothing is reported as missing. Missing objects are also not reported
until you have fixed any invalid construct, and any field of the wrong type.

## Schemas

Every object is validated against the schema of its kind. Keelson has those of Kubernetes 1.${OLDEST_MINOR} to 1.${NEWEST_MINOR}. For a custom kind it uses the
CRD among your manifests, or else its own copy (${pinnedReleases().join(', ')}).

A cluster can be newer than those schemas. So an unknown field or enum value is an error only in these cases:

- It looks like a misspelling of a known one, as \`configmap\` does of \`configMap\`.
- The kind is Kubernetes' own, and \`kubernetesVersion\` or \`--kubernetes-version\` is in that range.
- The kind's CRD is among the manifests, or comes from a chart there that is no newer than Keelson's copy.

Otherwise it is a warning, or unknown if your Kubernetes is newer than that range. **Set the Kubernetes version**: only then can Keelson also tell that a field or an
\`apiVersion\` is too new for your cluster.

A value with a placeholder, such as \`\${NAME}\` or SOPS's \`ENC[...]\`, is not checked. A missing field is not an error if a kustomization
might add it.

## How much is caught

These tests make random changes to valid input, and compare Keelson's verdict with the real program's. [Testing](../testing.md#recordings) says how to run them.

| Program | Input | The program refuses | Of those, Keelson |
| --- | --- | --- | --- |
| kube-apiserver 1.34.3, with strict validation | 3,000 objects from the examples and two public applications, each with one change | 1,749 | refuses 99.5% with the CRDs among the manifests. Without them it refuses 95.1%, and warns of nearly all the rest |
| Istio 1.29.6's validator and CRDs | 2,720 variants of 13 objects, each with one change | 1,342 | reports 99.3% |
| The load balancer controller 3.5.0 | 968 groups of Ingresses | 509 | refuses 503. It only warns of the other 6, since something outside Git could make them valid |

In these tests Keelson refuses nothing that the real program accepts, with one deliberate exception: a HelmRelease whose \`values\` is not a map.
The API server accepts that, but Flux then refuses it.

The rules were developed against these same inputs. With other random seeds, the shares for the API server and the controller stay within one point.
The warnings about later events, such as a node drain, are based on upstream's source code, and few of them were reproduced.

| Not caught | Such as |
| --- | --- |
| CEL | An admission policy's expressions, and the validation rules of CRDs other than Istio's |
| Rarer validation | Webhook configurations, a CRD's own spec, old volume types, quotas with scopes, the values in an EnvoyFilter's patches |
| Some references | A missing StorageClass or RuntimeClass. A misspelt name of a synced Secret, unless you [check both halves](both-halves.md) |
| What only the account or the cluster knows | A subnet, certificate, web ACL or image that does not exist; a Fargate profile; full nodes |
| What only the application knows | The ports that it listens on and their protocols, beyond what their numbers and names say |

[Istio's analyzers](istio-analyzers.md) lists the rule that covers each message of \`istioctl analyze\`.

## Rules

Each rule says what must be true, and what happens otherwise.

${ruleSections()}

## Findings of the cdk8s constructs

Only synth reports these, and \`keelson check\` does not. Acknowledge them like any other. Synth prints the fatal ones without their id.

${constructTable('cdk8s')}

## Findings of the AWS CDK constructs

Acknowledge a warning with \`Annotations.of(construct).acknowledgeWarning(id, reason)\`.

${constructTable('aws')}
`;
}

if (require.main === module) {
  for (const [page, write] of Object.entries(GENERATED_PAGES)) fs.writeFileSync(path.join(__dirname, '..', page), write());
}
