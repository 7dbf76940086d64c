// What the load balancer controller and AWS refuse or misread.
import { Rule } from '../../rule';

export const ALB_RULES: readonly Rule[] = [];
