// What each cluster needs from AWS. Synth writes it to cdk.out/, and `npx cdk deploy` deploys it.
import { App, Stack } from 'aws-cdk-lib';
import * as aws from 'cdk8s-keelson/aws';
import { listRefusals } from 'cdk8s-keelson/refusals';
import { context } from './cdk.json';
import { ENVIRONMENTS } from './environments';

listRefusals();

// With these, the program also runs without the cdk command, which would look for credentials.
const app = new App({ context, outdir: process.env.CDK_OUTDIR ?? 'cdk.out' });

for (const { name: clusterName, account, region, privateSubnetIds } of ENVIRONMENTS) {
  const stack = new Stack(app, `${clusterName}-foundation`, { env: { account, region } });

  // The load balancer controller finds its subnets by these tags.
  new aws.EksSubnetTagger(stack, 'SubnetTags', { clusterName, privateSubnetIds });

  const controller = new aws.PodRole(stack, 'AlbController', {
    clusterName,
    namespace: 'kube-system',
    serviceAccountName: 'aws-load-balancer-controller',
  });
  new aws.AlbControllerPolicy(stack, 'AlbControllerPolicy').attachToRole(controller.role);
}

app.synth();
