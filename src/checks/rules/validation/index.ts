// What the API server refuses although the schema allows it.
import { invalidMetadata, invalidSpec } from './invalid-object';
import { outsideLimitRange } from './limit-range';
import { repeatedEntry } from './repeated-entry';
import { overQuota } from './resource-quota';
import { Rule } from '../../rule';

export const VALIDATION_RULES: readonly Rule[] = [invalidMetadata, invalidSpec, repeatedEntry, outsideLimitRange, overQuota];
