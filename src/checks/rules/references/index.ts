// References without which something never starts.
import { autoscalerReference, autoscalerRequests, autoscalersOverlap } from './autoscalers';
import { bindingReference } from './bindings';
import { invalidImage, memoryWithoutUnit, missingSubPath } from './containers';
import { missingCrd } from './crds';
import { missingKey, podReference } from './pods';
import { probePort } from './ports';
import { gatewayCertificate, missingSecret, secretNeverMounted, secretSource } from './secrets';
import { misspeltSelector } from './selectors';
import { Rule } from '../../rule';

export const REFERENCE_RULES: readonly Rule[] = [
  podReference,
  missingSecret,
  missingKey,
  missingSubPath,
  secretNeverMounted,
  secretSource,
  gatewayCertificate,
  bindingReference,
  probePort,
  invalidImage,
  memoryWithoutUnit,
  misspeltSelector,
  autoscalerReference,
  autoscalerRequests,
  autoscalersOverlap,
  missingCrd,
];
