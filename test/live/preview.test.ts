import * as path from 'path';
import { Chart } from 'cdk8s';
import * as k8s from 'cdk8s-keelson/k8s';
import { readTree, scratch } from '../helpers';
import { describeLive, run } from '../lab';
import { serveChart, writeChart } from '../lab/chart-server';
import { findProgram } from '../lab/programs';

// Helm inherits this, and so sees none of the developer's repositories, logins or proxies.
let environment: jest.ReplaceProperty<NodeJS.ProcessEnv>;
beforeAll(() => {
  environment = jest.replaceProperty(process, 'env', {
    PATH: process.env.PATH,
    KEELSON_LAB_INVENTORY: process.env.KEELSON_LAB_INVENTORY,
    HOME: scratch(),
  });
});
afterAll(() => environment.restore());

const STORE = {
  'values.yaml': 'size: 1\n',
  'templates/store.yaml': 'apiVersion: v1\nkind: ConfigMap\nmetadata: { name: store }\ndata: { size: "{{ .Values.size }}" }',
};

const SHOP = {
  'Chart.yaml': `apiVersion: v2
name: shop
version: 1.0.0
dependencies: [{ name: store, version: 1.0.0, alias: cache, condition: cache.enabled }]`,
  'values.yaml': `replicaCount: 1
image: { tag: "1" }
labels: { tier: web }
metrics: { enabled: false, labels: { scrape: "yes" } }
# documented: true`,
  'templates/settings.yaml': `apiVersion: v1
kind: ConfigMap
metadata: { name: settings, labels: {{ toJson .Values.labels }} }
data:
  replicas: "{{ .Values.replicaCount }}"
  tag: "{{ .Values.image.tag }}"
  {{- if .Values.metrics.enabled }}
  metrics: {{ toJson .Values.metrics.labels | quote }}
  undeclared: "{{ .Values.undeclared }}{{ index .Values "by-index" }}"
  {{- end }}
  computed: "{{ get .Values (printf "%s%s" "com" "puted") }}"`,
  'templates/login.yaml': `{{- $password := printf "made-%s" (randAlpha 12) }}
apiVersion: v1
kind: Secret
metadata: { name: login, annotations: { copy: {{ $password }} } }
stringData: { password: {{ $password }} }`,
  'templates/budget.yaml': `apiVersion: policy/{{ .Capabilities.APIVersions.Has "policy/v1/PodDisruptionBudget" | ternary "v1" "v1beta1" }}
kind: PodDisruptionBudget
metadata: { name: shop }
spec: { maxUnavailable: 1, selector: { matchLabels: { app: shop } } }`,
};

for (const program of ['helm', 'helm3'] as const) {
  describeLive(`${program} renders a release for the checks`, [program], () => {
    let folder: string;
    let server: Awaited<ReturnType<typeof serveChart>>;
    beforeAll(async () => {
      folder = writeChart(scratch(), 'shop', SHOP);
      run('helm', ['package', writeChart(scratch(), 'store', STORE), `--destination=${path.join(folder, 'charts')}`]);
      server = await serveChart(folder, scratch());
      process.env.SSL_CERT_FILE = server.certificateFile;
    });
    afterAll(() => server.stop());

    function messagesFor(props: Partial<k8s.HardenedHelmReleaseProps>, cacheDir = scratch()) {
      const delivery = k8s.Delivery.flux({ path: 'platform', helm: findProgram(program), cacheDir });
      const app = new k8s.GitOpsApp({ delivery, outdir: scratch(), kubernetesVersion: '1.34' });
      new k8s.HardenedHelmRelease(new Chart(app, 'platform'), 'shop', {
        chart: 'shop',
        version: '1.0.0',
        repository: `https://${server.address}`,
        namespace: 'kube-system',
        renderForChecks: true,
        ...props,
      });
      return k8s.Findings.of(app)
        .list()
        .map(({ message }) => message);
    }

    test('a sound chart draws nothing, and its generated password is not stored', () => {
      const cacheDir = scratch();
      expect(messagesFor({}, cacheDir)).toEqual([]);
      const [entry] = Object.entries(readTree(cacheDir)).filter(([file]) => file.endsWith('.json'));
      expect(entry[1]).toContain('password');
      expect(entry[1]).not.toContain('made-');
    });

    test('misspelt values are reported, from a repository and from a folder', () => {
      const values = { replicas: 2, image: { tga: '2' }, cache: { sise: 2 }, labels: { team: 'a' }, computed: 'a' };
      const expected = [/values.cache.sise.*write size$/, /values.image.tga.*write tag$/, /values.replicas.*write replicaCount$/];
      for (const localCopy of [undefined, folder]) {
        expect(messagesFor({ values, localCopy }).sort()).toEqual(expected.map((pattern) => expect.stringMatching(pattern)));
      }
    });

    test('free-form maps, subcharts, globals and values that only a template or a comment names are not', () => {
      const values = {
        labels: { team: 'a', tiers: 'b' },
        metrics: { labels: { team: 'a' } },
        cache: { enabled: false, size: 2, global: { a: 1 } },
        global: { anything: 1 },
        undeclared: 1,
        'by-index': 1,
        documented: false,
        computed: 'a',
      };
      expect(messagesFor({ values })).toEqual([]);
    });
  });
}
