import { spawnSync } from 'child_process';
import { App, CfnParameter, CfnResource, Stack, Validations } from 'aws-cdk-lib';
import { BuilderStack } from '../../examples/builder/builder';
import { BuildsStack } from '../../examples/builds/builds';
import { addCluster } from '../../examples/cluster/app';
import { PRODUCTION } from '../../examples/environment';
import { addShopStacks } from '../../examples/shop/stacks';
import { addStacks, newApp } from '../../examples/stacks/app';
import { addRoles } from '../../examples/worker/roles';
import { ExternalDnsPolicy, PodRole } from '../../src/aws';
import { addEveryOption } from '../appliance/every-option';
import { describeLive, useScratch } from '../lab';
import { BARE_ENV, programPath } from '../lab/programs';

// With the feature flags of cdk.json, a synth then throws what the CDK's own validator finds.
process.env.CDK_VALIDATION = 'true';

/** Every stack of each app is linted. A stack that is added to the example needs no line here. */
const APPS: Record<string, (app: App) => void> = {
  'the example': addStacks,
  'the cluster example': addCluster,
  'the shop example': addShopStacks,
  'the worker example': (app) => addRoles(new Stack(app, 'Roles', { env: { account: PRODUCTION.account, region: PRODUCTION.region } })),
  'the builds example': (app) => new BuildsStack(app, 'Builds', PRODUCTION),
  'the builder example': (app) => new BuilderStack(app, 'Builder', PRODUCTION),
  'an app with every option of the appliances': addEveryOption,
  'an app with each kind of PodRole, and the policy of ExternalDNS': addPodRoles,
};

function addPodRoles(app: App): void {
  const stack = new Stack(app, 'Roles');
  const account = { clusterName: 'production', namespace: 'shop', serviceAccountName: 'checkout' };
  const { role } = new PodRole(stack, 'PodIdentity', account);
  new ExternalDnsPolicy(stack, 'Dns', { zoneIds: ['Z0123456789ABCDEFGHIJ'] }).attachToRole(role);
  new PodRole(stack, 'Irsa', { ...account, oidcIssuerUrl: 'https://oidc.eks.eu-west-1.amazonaws.com/id/0A1B' });
  new PodRole(stack, 'IrsaByToken', { ...account, oidcIssuerUrl: new CfnParameter(stack, 'Issuer').valueAsString });
}

/** W3005 is a DependsOn that a reference already implies, which the CDK writes for every function and its role. */
const IGNORED = ['W3005'];

describeLive('cfn-lint', ['cfn-lint'], () => {
  const scratch = useScratch();

  function lint(build: (app: App) => void): string[] {
    const app = newApp(scratch());
    build(app);
    const templates = app.synth().stacksRecursively.map(({ templateFullPath }) => templateFullPath);
    const args = ['--format', 'json', '--regions', PRODUCTION.region, '--ignore-checks', ...IGNORED, '--template', ...templates];
    // Findings are told by the exit status too, which `run` would take for a failure.
    const { stdout, stderr } = spawnSync(programPath('cfn-lint'), args, { env: BARE_ENV, encoding: 'utf8' });
    if (!stdout.startsWith('[')) throw new Error(`cfn-lint failed: ${stdout}${stderr}`);
    return JSON.parse(stdout).map(({ Rule, Location, Message }: any) => `${Rule.Id} at ${Location.Path?.join('/')}: ${Message}`);
  }

  test.each(Object.entries(APPS))('%s has no error and no warning', (_, build) => {
    expect(lint(build)).toEqual([]);
  });

  test("a misspelt property is found, and by the CDK's validator too", () => {
    const addFault = (app: App) =>
      new CfnResource(new Stack(app, 'Faulty'), 'Queue', { type: 'AWS::SQS::Queue', properties: { QueueNam: 'a' } });
    expect(() => lint(addFault)).toThrow(/F3002/);

    const findings = lint((app) => {
      Validations.of(app).acknowledge({ id: 'CloudFormation-Validate::F3002', reason: 'left for cfn-lint to find' });
      addFault(app);
    });
    expect(findings).toContainEqual(expect.stringContaining('E3002 at Resources/Queue/Properties/QueueNam'));
  });
});
