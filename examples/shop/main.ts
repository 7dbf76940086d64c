import * as k8s from 'cdk8s-keelson/k8s';
import { addShop, RENDERS } from './shop';

const app = new k8s.GitOpsApp({
  delivery: k8s.Delivery.flux({ path: 'clusters/production/shop', cacheDir: RENDERS }),
  kubernetesVersion: '1.34',
});
addShop(app);
app.synth();
