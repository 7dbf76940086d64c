// What works at first, and fails on an ordinary day.
import { Rule } from '../../rule';

export const OPERATION_RULES: readonly Rule[] = [];
