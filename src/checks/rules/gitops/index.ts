// What Flux and Argo CD refuse or garble.
import { Rule } from '../../rule';

export const GITOPS_RULES: readonly Rule[] = [];
