import { findProgram, notInstalled, Program } from './programs';
import { UpstreamFile } from '../../projenrc/upstream';
import { UpstreamCharts } from '../../projenrc/upstream-charts';

/** Something that a suite cannot run without. A function returns the reason when what it looks for is missing. */
export type Need = Program | UpstreamFile | UpstreamCharts | (() => string | undefined);

/** Where an upstream file or folder lies, or why it cannot be had. */
export interface Whereabouts {
  readonly path?: string;
  readonly reason?: string;
}

/** Carries the whereabouts, by URL, from jest's global setup to the suites. */
export const INVENTORY_VARIABLE = 'KEELSON_LAB_INVENTORY';

function locate(upstream: UpstreamFile | UpstreamCharts): Whereabouts {
  const whereabouts = JSON.parse(process.env[INVENTORY_VARIABLE] ?? '{}')[upstream.url];
  if (!whereabouts) throw new Error(`${upstream.url} is unknown to the lab; list it in CRDS or CHARTS and keep the test in test/live/`);
  return whereabouts;
}

/** The local path of a pinned CRD file or chart folder. */
export function pathOf(upstream: UpstreamFile | UpstreamCharts): string {
  const { path, reason } = locate(upstream);
  if (!path) throw new Error(reason);
  return path;
}

function whyMissing(need: Need): string | undefined {
  if (typeof need === 'function') return need();
  if (typeof need !== 'string') return locate(need).reason;
  return findProgram(need) ? undefined : notInstalled(need);
}

/** A `describe` that is skipped, with the reason, when one of its needs cannot be had. */
export function describeLive(title: string, needs: Need[], body: () => void): void {
  const reasons = needs.map(whyMissing).filter(Boolean);
  if (reasons.length === 0) return describe(title, body);
  // jest prints no title from a file that is skipped as a whole.
  process.stderr.write(`SKIPPED ${title}\n${reasons.map((reason) => `  ${reason}\n`).join('')}`);
  describe.skip(`${title} (${reasons.join('; ')})`, body);
}
