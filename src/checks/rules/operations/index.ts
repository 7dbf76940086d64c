// What works at first, and fails on an ordinary day.
import { budgetBlocksDrain, overlappingBudgets } from './budgets';
import { podsShareDisk } from './disks';
import { jobReruns, replacementDefeated } from './jobs';
import { replicasBesideAutoscaler } from './replicas';
import { egressWithoutDns, serviceSelectsJob } from './traffic';
import { Rule } from '../../rule';
import { passwordInValues } from '../hygiene/password-in-values';

export const OPERATION_RULES: readonly Rule[] = [
  replicasBesideAutoscaler,
  budgetBlocksDrain,
  overlappingBudgets,
  podsShareDisk,
  egressWithoutDns,
  serviceSelectsJob,
  jobReruns,
  replacementDefeated,
  passwordInValues,
];
