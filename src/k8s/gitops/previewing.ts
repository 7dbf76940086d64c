import * as path from 'path';
import { ApiObject } from 'cdk8s';
import { nonBlank } from '../../common/formats';
import { Problems } from '../../common/problems';
import { contextOf } from '../core/context';
import { Release } from '../core/driver';

/** What renders charts at synth. */
export interface RenderTools {
  readonly helm: string;
  readonly cacheDir: string;
}

export function checkTools(problems: Problems, options: Partial<RenderTools> | undefined): void {
  problems.check('helm', options?.helm, nonBlank);
  problems.check('cacheDir', options?.cacheDir, nonBlank);
}

export function toolsOf(options?: Partial<RenderTools>): RenderTools {
  return { helm: options?.helm ?? 'helm', cacheDir: path.resolve(options?.cacheDir ?? '.keelson-cache') };
}

/** Has a release's chart rendered for the checks, if the release asks for that. `object` is the one that installs it. */
export function previewIfAsked(object: ApiObject, release: Release, tools: RenderTools = toolsOf()): void {
  if (!release.isPreviewed) return;
  // Loaded here, so that an app which renders nothing does not pay for it at start-up.
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  const { previewer } = require('./rendered/previewer') as typeof import('./rendered/previewer');
  contextOf(object).previewers.set(object, previewer(object, release, tools));
}
