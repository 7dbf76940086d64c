// References without which something never starts.
import { autoscalerReference, autoscalerRequests } from './autoscalers';
import { bindingReference } from './bindings';
import { missingCrd } from './crds';
import { missingKey, podReference } from './pods';
import { probePort } from './ports';
import { gatewayCertificate, missingSecret, secretNeverMounted, secretSource } from './secrets';
import { Rule } from '../../rule';

export const REFERENCE_RULES: readonly Rule[] = [
  podReference,
  missingSecret,
  missingKey,
  secretNeverMounted,
  secretSource,
  gatewayCertificate,
  bindingReference,
  probePort,
  autoscalerReference,
  autoscalerRequests,
  missingCrd,
];
