// What .gitignore leaves out. Git itself is asked, so that its patterns mean what they mean to Git.
import * as fs from 'fs';
import * as os from 'os';
import * as path from 'path';
import { git } from './git-ref';
import { verbatimText } from '../common/text-file';

/** A machine's own ignore files are not read, so that every checkout gives the same result. */
const LIST_IGNORED = ['ls-files', '-z', '--others', '--ignored', '--directory', '--exclude-per-directory=.gitignore'];

/**
 * The untracked files and folders below a folder that are ignored, or nothing if neither a repository nor a .gitignore covers it.
 * Where Git is missing or refuses the repository, none is ignored.
 *
 * @param folder a real path, as the results are
 */
export function ignoredBelow(folder: string): ReadonlySet<string> | undefined {
  if (isInRepository(folder)) return listIgnored(folder, []);
  if (!fs.existsSync(path.join(folder, '.gitignore'))) return undefined;

  // Git reads patterns only for a repository, so a downloaded archive borrows an empty one.
  const empty = fs.mkdtempSync(path.join(os.tmpdir(), 'keelson-ignore-'));
  try {
    git(empty, ['init', '--bare', '--template=']);
    return listIgnored(folder, [`--git-dir=${empty}`, '--work-tree=.']);
  } finally {
    fs.rmSync(empty, { recursive: true, force: true });
  }
}

/** Whether a pattern is for the folder itself. Git does not list it as ignored once it tracks a file in it. */
export function isIgnoredFolder(folder: string): boolean {
  return git(path.dirname(folder), ['check-ignore', '--quiet', '--no-index', '--', `./${path.basename(folder)}`]).status === 0;
}

function isInRepository(folder: string): boolean {
  const parent = path.dirname(folder);
  return fs.existsSync(path.join(folder, '.git')) || (parent !== folder && isInRepository(parent));
}

function listIgnored(folder: string, repository: readonly string[]): Set<string> {
  const { status, stdout } = git(folder, [...repository, ...LIST_IGNORED]);
  if (status !== 0) return new Set();
  const entries = verbatimText(stdout).split('\0').filter(Boolean);
  return new Set(entries.map((entry) => path.resolve(folder, entry)));
}
