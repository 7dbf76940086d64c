import { authoredWorkloads } from './authored';
import { podsMayBeMutated } from '../../../model/mutation';
import { containersOf } from '../../../model/workloads';
import { Rule } from '../../rule';

/** A tag with no digit names a channel or a variant, such as `stable` or `alpine`, and never one build. */
function isMutable(image: string): boolean {
  // Istio's injector replaces `auto`, and Flux substitutes variables.
  if (image === 'auto' || image.includes('@') || image.includes('${')) return false;
  const tag = image.slice(image.lastIndexOf('/') + 1).split(':')[1] ?? 'latest';
  return /(^|[-_.])latest($|[-_.])/i.test(tag) || !/\d|^[a-f]{7,}$/.test(tag);
}

export const mutableImageTag: Rule = {
  id: 'mutable-image-tag',
  severity: 'warning',
  summary: 'Every image has a digest, or a tag that names a version.',
  consequence: 'two pods may run different code, and reverting a commit would not bring the old code back',
  *check(snapshot) {
    for (const { resource, pod } of authoredWorkloads(snapshot)) {
      const images = [...containersOf(pod).map(({ image }) => image), ...(pod.volumes ?? []).map(({ image }) => image?.reference)];
      const mutable = [...new Set(images)].filter((image) => image && isMutable(image));
      if (mutable.length > 0) {
        const doubt = podsMayBeMutated(snapshot, { resource }, 'image');
        yield { resource, doubt, problem: `uses ${mutable.join(' and ')}, whose tag can move`, remedy: 'give a version or a digest' };
      }
    }
  },
};
