// What Istio refuses, or takes to mean something else.
import { Rule } from '../../rule';

export const ISTIO_RULES: readonly Rule[] = [];
