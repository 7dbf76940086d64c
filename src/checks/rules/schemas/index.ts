import { apiNotServed } from './api-versions';
import { invalidValue, missingField, unknownField } from './fields';
import { wrongType } from './wrong-type';
import { Rule } from '../../rule';

/** These need no object but the one that they judge. */
export const FIELD_RULES: readonly Rule[] = [wrongType, unknownField, missingField, invalidValue];

export const SCHEMA_RULES: readonly Rule[] = [apiNotServed, ...FIELD_RULES];
