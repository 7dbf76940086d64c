// What the API server refuses although the schema allows it.
import { Rule } from '../../rule';

export const VALIDATION_RULES: readonly Rule[] = [];
