import { Stack } from 'aws-cdk-lib';
import { Testing } from 'cdk8s';
import { KubernetesSecretFromAwsSecretsManager, KubernetesSecretFromAwsSecretsManagerProps } from '../../../src/aws';
import { SecretSyncRole, SecretSyncRoleProps } from '../../../src/k8s';
import { ApiError, CLUSTER, Manifest, ref } from '../../lab';
import { AWS, LabStack, useAws, useEks } from '../../lab/aws';

export const NEEDS = [...AWS, ...CLUSTER];

/** No escaping changes this part of the canary, so one search finds it in JSON and in URLs too. */
const MARK = 'CanaryW7qZ';

/** A password with all of ASCII's punctuation, and text that a careless decoder, template or `replace` would act on. */
export const CANARY = `${MARK} !"#$%&'()*+,-./:;<=>?@[\\]^_\`{|}~ %41 $& {{username}} é🔑\n${MARK}`;

/** The mark as it reads in base64, at each of the three offsets. */
const DISGUISES = [MARK, ...[0, 1, 2].map((skip) => Buffer.from(MARK.slice(skip, skip + 6)).toString('base64'))];

type Props = Partial<KubernetesSecretFromAwsSecretsManagerProps>;

function decode(secret: Manifest): Record<string, string> {
  return Object.fromEntries(
    Object.entries<string>(secret.data ?? {}).map(([key, value]) => [key, Buffer.from(value, 'base64').toString()]),
  );
}

/** An account and a cluster. Each test gets a namespace and a source, and is then checked for leaks and refused calls. */
export function useSecretLab() {
  const aws = useAws();
  const eks = useEks(aws);
  let count = 0;
  const valueOf = (value: string | Buffer | object) => {
    if (Buffer.isBuffer(value)) return { SecretBinary: value.toString('base64') };
    return { SecretString: typeof value === 'string' ? value : JSON.stringify(value) };
  };

  const lab = {
    aws,
    eks,
    namespace: '',
    /** The ARN of a source that holds `{ password: CANARY }`. */
    source: '',
    /** The calls that IAM is meant to refuse in this test. */
    expectedRefusals: [] as unknown[],

    get api() {
      return eks.cluster.api;
    },

    async addNamespace(name = `team-${++count}`): Promise<string> {
      await lab.api.create(ref('v1', 'Namespace', name));
      return name;
    },

    async addSource(value?: string | Buffer | object, settings: object = {}): Promise<string> {
      return (
        await aws.moto.call('secretsmanager', 'CreateSecret', { Name: `source/${++count}`, ...(value && valueOf(value)), ...settings })
      ).ARN;
    },

    /** Stores a new value, and returns the event that AWS would send, undelivered. */
    async change(value: string | Buffer | object, arn?: string) {
      const { ARN, Name, VersionId } = await aws.moto.call('secretsmanager', 'PutSecretValue', {
        SecretId: arn ?? lab.source,
        ...valueOf(value),
      });
      return {
        source: 'aws.secretsmanager',
        'detail-type': 'Secret Label Updated',
        time: new Date().toISOString(),
        resources: [ARN],
        detail: { name: Name, labelUpdated: 'AWSCURRENT', versionId: VersionId },
      };
    },

    async rotate(value: string | Buffer | object, arn?: string) {
      return aws.putEvent(await lab.change(value, arn));
    },

    /** A stack's content: the Secret `app`, synced from `source`. */
    synced(props: Props = {}, id = 'Synced'): (stack: Stack) => KubernetesSecretFromAwsSecretsManager {
      const defaults = {
        clusterName: eks.name,
        namespace: lab.namespace,
        secretName: 'app',
        secretsManagerArn: props.secret ? undefined : lab.source,
      };
      return (stack) => new KubernetesSecretFromAwsSecretsManager(stack, id, { ...defaults, ...props });
    },

    deploy: (props: Props = {}) => aws.stack().deploy(lab.synced(props)),

    ref: (name = 'app', namespace?: string): Manifest => ref('v1', 'Secret', name, namespace ?? lab.namespace),

    secret: (name = 'app', namespace?: string): Promise<Manifest | undefined> =>
      lab.api.get(lab.ref(name, namespace)).catch((error) => {
        if (error instanceof ApiError && error.status === 404) return undefined;
        throw error;
      }),

    async data(name = 'app', namespace?: string): Promise<Record<string, string> | undefined> {
      const secret = await lab.secret(name, namespace);
      return secret && decode(secret);
    },

    /** Changes an object as `kubectl edit` would. */
    async edit(object: Manifest, patch: object): Promise<Manifest> {
      return lab.api.request('PATCH', `${await lab.api.pathOf(object)}?fieldManager=kubectl-edit`, patch, 'application/merge-patch+json');
    },

    async applySyncRole(props: SecretSyncRoleProps): Promise<void> {
      const chart = Testing.chart();
      new SecretSyncRole(chart, 'sync', { namespace: lab.namespace, ...props });
      for (const manifest of chart.toJson()) await lab.api.apply(manifest);
    },

    workload: (kind = 'Deployment'): Manifest => ({
      ...ref('apps/v1', kind, 'api', lab.namespace),
      spec: {
        selector: { matchLabels: { app: 'api' } },
        template: { metadata: { labels: { app: 'api' } }, spec: { containers: [{ name: 'main', image: 'api:1' }] } },
      },
    }),

    /** How often the workload `api` has been rolled. */
    rolls: async (kind = 'Deployment'): Promise<number> => (await lab.api.get(lab.workload(kind))).metadata.generation - 1,

    /** The Secret as a backup tool keeps it, without what the server adds. */
    async backUp(): Promise<Manifest> {
      const { type, data, metadata } = (await lab.secret())!;
      return { ...lab.ref(), type, data, metadata: { ...lab.ref().metadata, labels: metadata.labels, annotations: metadata.annotations } };
    },

    async restore(backup: Manifest): Promise<void> {
      if (await lab.secret()) await lab.api.delete(lab.ref());
      await lab.api.create(backup);
    },

    /** Deletes the row of the Secret `app` from a stack's table. */
    async loseRow(stack: LabStack): Promise<void> {
      const TableName = stack.ofType('AWS::DynamoDB::Table')[0].id;
      const { Items } = await aws.moto.call('dynamodb', 'Scan', { TableName });
      for (const { id } of Items.filter((row: any) => row.id.S.includes('/app/'))) {
        await aws.moto.call('dynamodb', 'DeleteItem', { TableName, Key: { id } });
      }
    },

    async rows(): Promise<object[]> {
      const tables = aws.resources.filter(({ type }) => type === 'AWS::DynamoDB::Table');
      return (await Promise.all(tables.map(({ id }) => aws.moto.call('dynamodb', 'Scan', { TableName: id })))).flatMap(
        ({ Items }) => Items,
      );
    },
  };

  beforeEach(async () => {
    aws.environment.RETRY_SECONDS = '1';
    lab.expectedRefusals = [];
    lab.namespace = await lab.addNamespace();
    lab.source = await lab.addSource({ password: CANARY });
  });

  afterEach(async () => {
    // Every row that the table ever held is in the input of a call.
    const metadata = (await lab.api.list('v1', 'Secret', { namespace: lab.namespace })).map((secret) => secret.metadata);
    const visible = aws.everythingVisible() + JSON.stringify(metadata);
    const credentials = Array.from(aws.sessions.values(), ({ secretAccessKey }) => secretAccessKey);
    expect([...DISGUISES, 'k8s-aws-v1.', ...credentials].filter((text) => visible.includes(text))).toEqual([]);
    expect(aws.invocations.filter(({ logs }) => logs.includes('/answers/'))).toEqual([]);
    expect(aws.refused()).toEqual(lab.expectedRefusals);
    expect(eks.badTokens).toEqual([]);
  });

  return lab;
}

export const errorsOf = (invocations: { error?: string }[]) => invocations.map(({ error }) => error);
