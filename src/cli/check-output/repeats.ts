// One program writes each environment's copy of an object, so a finding that they all have is mended once, and is read once.
import { append } from '../../common/objects';
import { identityOf } from '../../manifest/resource';
import { countsOf, Report } from '../report';
import { FileFinding } from '../unit-findings';

/** A file and line in a message, such as `[cdk8s.out/staging/apps/web.yaml:2]`. */
const CITATION = /\[[^[\]]+:\d+\]/g;

/** The first of such findings stands for the others, and has their units. Files that are written by hand each need their own fix. */
export function withoutRepeats(report: Report): Report {
  const results: FileFinding[] = [];
  const unitsByKey = new Map<string, string[][]>();
  for (const finding of report.results) {
    const key = keyOf(finding);
    const earlier = finding.resource.app ? unitsByKey.get(key) : undefined;
    const ofOthers = earlier?.find((units) => !finding.units.some((unit) => units.includes(unit)));
    if (ofOthers) {
      ofOthers.push(...finding.units);
      continue;
    }
    const units = [...finding.units];
    results.push({ ...finding, units });
    if (finding.resource.app) append(unitsByKey, key, units);
  }
  return { ...report, results, counts: countsOf(results) };
}

function keyOf({ id, status, resource, message }: FileFinding): string {
  return `${id} ${status} ${identityOf(resource)} ${message.replace(CITATION, '')}`;
}
