import { callPort } from './call-port';
import { calledService } from './called-service';
import { limitVoided } from './limit-voided';
import { Rule } from '../../rule';

export const CALL_RULES: readonly Rule[] = [calledService, callPort, limitVoided];
