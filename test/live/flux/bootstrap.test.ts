import * as fs from 'fs';
import * as path from 'path';
import { yamlOf } from './fixture';
import { describeLive, kustomizeBuild, parseManifests, ref, useScratch } from '../../lab';
import { documentedBootstrap, documentedFlags } from '../../lab/flux/bootstrap';
import { CONTROLLERS } from '../../lab/flux/programs';
import { workloadSpec } from '../../specs';

describeLive("the manual's patches to Flux", ['kustomize'], () => {
  const scratch = useScratch();

  test('give each controller the flags that the lab runs it with, after its own', () => {
    const folder = scratch();
    const deployments = CONTROLLERS.map((name) => ({
      ...ref('apps/v1', 'Deployment', name, 'flux-system'),
      spec: workloadSpec(name, { containers: [{ name: 'manager', args: ['--watch-all-namespaces'] }] }),
    }));
    fs.writeFileSync(path.join(folder, 'gotk-components.yaml'), yamlOf(deployments));
    fs.writeFileSync(path.join(folder, 'gotk-sync.yaml'), '');
    fs.writeFileSync(path.join(folder, 'kustomization.yaml'), documentedBootstrap());

    const built = parseManifests(kustomizeBuild(folder)).map(({ metadata, spec }) => [
      metadata.name,
      spec.template.spec.containers[0].args,
    ]);
    const expected = CONTROLLERS.map((name) => [name, ['--watch-all-namespaces', ...documentedFlags(name)]]);
    expect(Object.fromEntries(built)).toEqual(Object.fromEntries(expected));
    expect(documentedFlags('kustomize-controller')).toContain('--feature-gates=CancelHealthCheckOnNewRevision=true');
  });
});
