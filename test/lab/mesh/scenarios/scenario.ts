import { Chart } from 'cdk8s';
import * as k8s from 'cdk8s-keelson/k8s';
import { buildPlatform, Platform } from './platform';
import { Outcome, overlay, Request } from '../../../recordings/mesh';
import { Manifest } from '../../api';
import { synthesize, writtenTo } from '../../repository';
import type { Sending } from '../sandbox/traffic';

export interface Call extends Sending {
  /** What Keelson promises of each outcome. Members that are not named can be anything. */
  readonly promised?: Outcome[];
}

/** Manifests, and the requests to send through them. Each starts from the platform of platform.ts, unless it has `program`. */
export interface Scenario {
  /** The name of its file in the recording. */
  readonly name: string;
  readonly about: string;
  /** A whole program, in place of the platform. */
  readonly program?: (chart: Chart) => void;
  readonly mesh?: Partial<k8s.IstioFoundationProps>;
  /**
   * Makes the meshed namespaces deny by default. The lab enforces no NetworkPolicy, so these are withheld from it and recorded apart:
   * the outcomes show what the sidecars do by themselves.
   */
  readonly defaultDeny?: boolean;
  /** Adds constructs to the platform. */
  readonly build?: (platform: Platform) => void;
  /** Objects that synth never sees. Each is added to the output, or replaces the object of its kind and name. */
  readonly plain?: Manifest[];
  /** The objects that the validator is meant to refuse. It must take all others. */
  readonly refused?: string[];
  readonly calls: Call[];
}

/** What a scenario's program writes, less the Kustomizations that only tell Flux where to find it, and then its plain objects. */
export function manifestsOf(outdir: string, { program, mesh, defaultDeny, build, plain = [] }: Partial<Scenario>): Manifest[] {
  const onPlatform = (chart: Chart) => {
    const platform = buildPlatform(chart, { mesh, defaultDeny });
    build?.(platform);
  };
  const written = writtenTo(synthesize(outdir, program ?? onPlatform)).filter(({ kind }) => kind !== 'Kustomization');
  return JSON.parse(JSON.stringify(overlay(written, plain)));
}

type Details = Omit<Request, 'method' | 'url'> & Pick<Sending, 'times'>;

/** `line` is a URL, with a method before it unless that is GET. */
export function call(line: string, { times, from, ...details }: Details = {}, ...promised: Outcome[]): Call {
  const [url, method] = line.split(' ').reverse();
  const request = JSON.parse(JSON.stringify({ from, method, url, ...details }));
  return { request, times, promised: promised.length > 0 ? promised : undefined };
}

/** Each of the URLs from each of the callers, with nothing promised. `undefined` is a client outside. */
export function fromEach(callers: (string | undefined)[], lines: string[]): Call[] {
  return callers.flatMap((from) => lines.map((line) => call(line, { from })));
}

/** The container answered, and saw this path. */
export function reaches(reached: string, path: string, more: Outcome = {}): Outcome {
  return { status: 200, reached, path, ...more };
}

/** A proxy answered, and no container got the request. */
export function stopped(status: number, more: Outcome = {}): Outcome {
  return { status, reached: undefined, ...more };
}

/** The connection ended without an answer, and no container got the request. */
export const CUT_OFF: Outcome = { failure: 'closed', reached: undefined };
