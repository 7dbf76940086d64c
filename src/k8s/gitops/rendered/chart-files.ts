import * as fs from 'fs';
import * as path from 'path';
import { gunzipSync } from 'zlib';
import { groupBy } from '../../../common/objects';
import { YAML_LIMITS } from '../../../common/yaml-reader';

const BLOCK = 512;

/** By path within the chart. */
type Files = ReadonlyMap<string, Buffer>;

export interface ChartFiles {
  /** Without those of its subcharts. */
  readonly files: Files;
  readonly subcharts: readonly ChartFiles[];
}

/** Reads a chart's folder or archive. */
export function readChart(location: string): ChartFiles {
  const isArchive = fs.statSync(location).isFile();
  return chartOf(isArchive ? unpack(fs.readFileSync(location)) : new Map(filesIn(location, '')));
}

function chartOf(all: Files): ChartFiles {
  const bySubchart = groupBy(all, ([file]) => /^charts\/([^/]+)/.exec(file)?.[1]);
  const subcharts: ChartFiles[] = [];
  for (const [name, entries] of bySubchart) {
    if (name === undefined) continue;
    const inFolder = new Map(entries.map(([file, content]) => [file.slice(`charts/${name}/`.length), content]));
    if (inFolder.has('Chart.yaml')) subcharts.push(chartOf(inFolder));
    else if (name.endsWith('.tgz')) subcharts.push(chartOf(unpack(entries[0][1])));
  }
  return { files: new Map(bySubchart.get(undefined)), subcharts };
}

function* filesIn(root: string, folder: string): Iterable<[string, Buffer]> {
  for (const name of fs.readdirSync(path.join(root, folder)).filter((entry) => entry !== '.git')) {
    const file = path.posix.join(folder, name);
    const location = path.join(root, file);
    if (fs.statSync(location).isDirectory()) yield* filesIn(root, file);
    else yield [file, fs.readFileSync(location)];
  }
}

/** Reads a gzipped tar archive in memory. A chart's has one folder at the top, which is left out of the paths. */
function unpack(archive: Buffer): Files {
  const tar = gunzipSync(archive, { maxOutputLength: YAML_LIMITS.bytes * 4 });
  const files = new Map<string, Buffer>();
  let longName: string | undefined;
  for (let at = 0; at + BLOCK <= tar.length && tar[at] !== 0;) {
    const field = (offset: number, length: number): string => tar.toString('utf8', at + offset, at + offset + length).split('\0')[0];
    const size = Math.max(0, parseInt(field(124, 12), 8) || 0);
    const content = tar.subarray(at + BLOCK, at + BLOCK + size);
    const type = field(156, 1);
    const name = longName ?? path.posix.join(field(345, 155), field(0, 100));
    if (type === '0' || type === '') files.set(name.slice(name.indexOf('/') + 1), content);
    longName = nameOfNext(type, content);
    at += BLOCK + Math.ceil(size / BLOCK) * BLOCK;
  }
  return files;
}

/** A long path is in an entry of its own, in POSIX's form or in GNU's. */
function nameOfNext(type: string, content: Buffer): string | undefined {
  if (type === 'x') return /^\d+ path=(.*)$/m.exec(content.toString())?.[1];
  return type === 'L' ? content.toString().split('\0')[0] : undefined;
}
