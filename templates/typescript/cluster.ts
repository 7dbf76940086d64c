// What runs in each cluster. Synth writes it to cdk8s.out/.
import { Chart } from 'cdk8s';
import * as k8s from 'cdk8s-keelson/k8s';
import { listRefusals } from 'cdk8s-keelson/refusals';
import { Environment, ENVIRONMENTS } from './environments';
import { addWorkload } from './workload';

// An error from Keelson prints as a list of problems. KEELSON_TRACE=1 gives its stack trace.
listRefusals();

function cluster(environment: Environment): k8s.GitOpsApp {
  const { name, region, vpcId, domain, replicas } = environment;
  const path = `clusters/${name}/platform`;
  const app = new k8s.GitOpsApp({
    delivery: k8s.Delivery.flux({ path }),
    kubernetesVersion: '1.34',
  });

  const platform = new Chart(app, 'platform');
  // Its IAM role is in stacks.ts.
  new k8s.AlbController(platform, 'alb-controller', {
    version: '3.5.0',
    repository: 'https://aws.github.io/eks-charts',
    clusterName: name,
    region,
    vpcId,
  });
  const mesh = new k8s.IstioFoundation(platform, 'mesh', { version: '1.30.3' });
  // Its pods can call, and be called by, only what this program allows.
  new k8s.HardenedNamespace(platform, 'shop', { mesh, defaultDeny: true });

  const shop = new Chart(app, 'shop', { namespace: 'shop' });
  const webService = addWorkload(shop, 'web', { image: 'traefik/whoami:v1.11.0', replicas, env: { WHOAMI_PORT_NUMBER: '8080' } });
  // An internal load balancer sends this host to the pods, through the mesh's gateway.
  new k8s.AlbMeshedHttpEntrypoint(shop, 'web-entry', { mesh, host: `web.${domain}`, service: webService });

  return app;
}

k8s.GitOpsApp.synthEnvironments(Object.fromEntries(ENVIRONMENTS.map((environment) => [environment.name, cluster(environment)])));
