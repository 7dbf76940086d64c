import { Data } from '../../common/objects';
import { manifestsIn, NotManifests } from '../documents';

export const UNREADABLE_OUTPUT = 'what it renders cannot be read as manifests';

/** The objects that a program printed, or nothing if they cannot be read. */
export function objectsPrinted(output: string): Data[] | undefined {
  try {
    return manifestsIn(output, '').map(({ manifest }) => manifest);
  } catch (error) {
    const isEmpty = error instanceof NotManifests && !/^kind:/m.test(output);
    return isEmpty ? [] : undefined;
  }
}
