import * as fs from 'fs';
import * as os from 'os';
import * as path from 'path';

/** Returns a function that makes empty folders. They are removed after the enclosing `describe` or file. */
export function useScratch(parent: string = os.tmpdir()): () => string {
  const folders: string[] = [];
  afterAll(() => folders.forEach((folder) => fs.rmSync(folder, { recursive: true, force: true })));
  return () => {
    folders.push(fs.mkdtempSync(path.join(parent, 'keelson-live-')));
    return folders.at(-1)!;
  };
}
