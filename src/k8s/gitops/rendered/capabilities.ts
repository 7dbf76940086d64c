import { TemplateInput } from './helm';
import { minorOf } from '../../../common/versions';
import { groupOf } from '../../../manifest/kinds';
import { isBuiltIn, knownKinds, schemasOf } from '../../../manifest/schema/known';

/**
 * Tells a chart what the cluster itself serves. Without a cluster Helm lists no kinds and lacks some groups, so a chart that asks
 * would fall back on a version that is long gone.
 */
export function withServedVersions(input: TemplateInput): TemplateInput {
  const minor = minorOf(input.kubernetesVersion.slice(1));
  const served = new Set<string>();
  for (const kind of knownKinds().filter(isBuiltIn)) {
    for (const [version, { addedIn = 0, removedIn = Infinity }] of Object.entries(schemasOf(kind)?.versions ?? {})) {
      if (!/^v\d+$/.test(version) || minor < addedIn || minor >= removedIn) continue;
      const apiVersion = groupOf(kind) ? `${groupOf(kind)}/${version}` : version;
      served.add(apiVersion).add(`${apiVersion}/${kind.split('.')[0]}`);
    }
  }
  return { ...input, apiVersions: [...served] };
}
