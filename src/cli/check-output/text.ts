import { withoutRepeats } from './repeats';
import { objectsIn, unitLines } from './units';
import { isOpen } from '../../checks/finding';
import { counted, listed } from '../../common/wording';
import { originText } from '../../manifest/origin';
import { describe } from '../../manifest/resource';
import { baselineNotes } from '../baseline';
import { printable } from '../printable';
import { Report } from '../report';
import { FileFinding } from '../unit-findings';

export function reportText(whole: Report): string {
  const report = withoutRepeats(whole);
  const hasSeveralUnits = report.input.units.length > 1;
  const findings = report.results.filter(isOpen).flatMap((finding) => findingLines(finding, hasSeveralUnits));
  const paragraphs = [findings, caveatsOf(report), unitLines(report.input), [summaryOf(report)]];
  return paragraphs
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.map(printable).join('\n'))
    .join('\n\n');
}

function findingLines({ resource, status, problem, rule, remedy, units }: FileFinding, namesUnits: boolean): string[] {
  const lines = [
    `${originText(resource.origin)}: ${status}: ${describe(resource)} ${problem} (${rule.id})`,
    `  so ${rule.consequence}`,
    `  fix: ${remedy}`,
  ];
  if (namesUnits && units.length > 0) lines.push(`  in: ${listed(units)}`);
  return lines;
}

/** What could not be judged, a line each. */
export function caveatsOf({ results, input, baseline }: Report): string[] {
  const unknowns = results.filter(({ status }) => status === 'unknown').map(unknownLine);
  const notes = [...input.notes, ...baselineNotes(baseline)].map((note) => `note: ${note}`);
  return [...unknowns, ...notes].map(printable);
}

function unknownLine({ resource, problem, rule, doubt, units }: FileFinding): string {
  const where = units.length > 1 ? ` (in ${listed(units)})` : '';
  return `${originText(resource.origin)}: unknown: ${describe(resource)} ${problem} (${rule.id}), because ${doubt?.because}${where}`;
}

export function summaryOf({ input, counts }: Report): string {
  const { files, passedOver, copies, assembly } = input;
  const failures = `${counted(counts.error, 'error')}, ${counted(counts.warning, 'warning')}`;
  const others = `${counts.unknown} unknown, ${counts.acknowledged} acknowledged`;
  const parts = [`${counted(objectsIn(input), 'object')} in ${counted(files, 'file')}: ${failures}, ${others}`];
  if (!input.isPlain) parts.push(counted(input.units.length, 'unit'));
  if (assembly) {
    const forCluster = assembly.cluster ? ` for the cluster ${assembly.cluster}` : '';
    parts.push(`${counted(assembly.templates, 'template')} read${forCluster}`);
  }
  if (passedOver.length > 0) parts.push(`${counted(passedOver.length, 'other file')} passed over`);
  if (copies > 0) parts.push(`${counted(copies, 'owned object')} judged through an owner or sibling`);
  return parts.join('; ');
}
