import { applyPlan } from './output/apply';
import { Output } from './output/output';
import { Plan, planOutput } from './output/plan';
import { Circumstances, refusalsOf } from './output/refusals';
import { withWorkFolder, workFoldersIn } from './output/work-folder';
import { problemsError } from './problems';

export { GENERATED_HEADER } from './output/output';

export interface Changes {
  readonly written: number;
  readonly unchanged: number;
  readonly removed: number;
  readonly removedObjects: readonly string[];
}

/** A line of counts, then a line for each object that is gone. */
export function describeChanges({ written, unchanged, removed, removedObjects }: Changes): string {
  const counts = `${written} written, ${unchanged} unchanged, ${removed} removed`;
  return [counts, ...removedObjects.map((object) => `  removed ${object}`)].join('\n');
}

/** Makes a folder hold exactly this output, besides files that are not Keelson's. If it throws, the folder is as it was. */
export function writeOutput(folder: string, output: Output, circumstances: Circumstances = {}): Changes {
  const first = checkedPlan(folder, output, circumstances);
  if (first.isUpToDate && workFoldersIn(folder).length === 0) return changesOf(first);

  return withWorkFolder(folder, (work) => {
    // Another writer may have finished since the first plan.
    const plan = checkedPlan(folder, output, circumstances);
    applyPlan(plan, work);
    return changesOf(plan);
  });
}

function checkedPlan(folder: string, output: Output, circumstances: Circumstances): Plan {
  const plan = planOutput(folder, output);
  const refusals = refusalsOf(plan, circumstances);
  if (refusals.length > 0) throw problemsError(refusals);
  return plan;
}

function changesOf({ output, writes, removals, removedObjects }: Plan): Changes {
  return { written: writes.length, unchanged: output.files.size - writes.length, removed: removals.length, removedObjects };
}
