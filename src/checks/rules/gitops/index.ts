// What Flux and Argo CD refuse or garble.
import { argoProjectForbids } from './argo-project';
import { fluxDependencyCircle, fluxDependencyMissing, fluxSourceMissing } from './flux-references';
import { fluxSubstitution } from './flux-substitution';
import { fluxValueNotLiteral } from './flux-values';
import { Rule } from '../../rule';

export const GITOPS_RULES: readonly Rule[] = [
  fluxSourceMissing,
  fluxDependencyMissing,
  fluxDependencyCircle,
  fluxSubstitution,
  fluxValueNotLiteral,
  argoProjectForbids,
];
