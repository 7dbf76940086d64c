import { HardenedHelmRelease } from './release';
import { contextOf } from '../core';

/** Makes a release wait for the app's AlbController, if it has one now or gets one later. */
export function waitForAlbController(release: HardenedHelmRelease): void {
  const { albController, waitingForAlbController } = contextOf(release);
  if (albController) release.addDependsOn(albController.release as HardenedHelmRelease);
  else waitingForAlbController.push(release);
}
