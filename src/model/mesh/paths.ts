// Each Envoy normalizes a request's path before routes and policies see it, and passes the result on.
import { meshSettings } from './settings';
import { Snapshot } from '../../manifest/snapshot';
import { HttpRequest } from '../request';

function normalizationOf(snapshot: Snapshot): string {
  return meshSettings(snapshot).config.pathNormalization?.normalization ?? 'BASE';
}

/** Whether a proxy answers a path with 400. */
export function isPathRefused(snapshot: Snapshot, path: string): boolean {
  return normalizationOf(snapshot) !== 'NONE' && path.includes('%00');
}

export function normalizeRequest(snapshot: Snapshot, request: HttpRequest): HttpRequest {
  const path = normalizePath(snapshot, request.path);
  return path === request.path ? request : { ...request, path };
}

export function normalizePath(snapshot: Snapshot, given: string): string {
  const normalization = normalizationOf(snapshot);
  if (normalization === 'NONE') return given;

  let path = given;
  if (normalization === 'DECODE_AND_MERGE_SLASHES') path = path.replace(/%2f|%5c/gi, '/');
  path = withoutDotSegments(decodeUnreserved(path).replaceAll('\\', '/'));
  return normalization.endsWith('MERGE_SLASHES') ? path.replace(/\/{2,}/g, '/') : path;
}

/** Decodes the characters that need no encoding, so that `/%7Euser` is `/~user`. */
export function decodeUnreserved(path: string): string {
  return path.replace(/%[0-9a-f]{2}/gi, (escape) => {
    const character = String.fromCharCode(parseInt(escape.slice(1), 16));
    return /[\w.~-]/.test(character) ? character : escape;
  });
}

export function withoutDotSegments(path: string): string {
  const given = path.split('/').slice(1);
  const kept: string[] = [];
  for (const segment of given) {
    if (segment === '..') kept.pop();
    else if (segment !== '.') kept.push(segment);
  }
  // `/a/b/..` names the folder `/a/`.
  if (/^\.\.?$/.test(given[given.length - 1])) kept.push('');
  return `/${kept.join('/')}`;
}
