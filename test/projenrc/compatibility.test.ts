import { CHARTS } from '../../projenrc/upstream-charts';
import { ALB_CONTROLLER, EXTERNAL_DNS, ISTIO } from '../../src/k8s/helm/compatibility';

test('the compatibility table lists exactly the versions whose charts are pinned for the live tests', () => {
  expect(Object.keys(CHARTS)).toEqual([
    ...ISTIO.versions.map((version) => `istio-${version}`),
    ...ALB_CONTROLLER.versions.map((version) => `aws-load-balancer-controller-${version}`),
    ...EXTERNAL_DNS.versions.map((version) => `external-dns-${version}`),
  ]);
});
