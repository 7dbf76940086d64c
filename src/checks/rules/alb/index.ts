// What the load balancer controller and AWS refuse or misread.
import { albAccount } from './account';
import { albRefusedByAws } from './refused-by-aws';
import { unknownAnnotation } from './unknown-annotation';
import { Rule } from '../../rule';

export const ALB_RULES: readonly Rule[] = [unknownAnnotation, albRefusedByAws, albAccount];
