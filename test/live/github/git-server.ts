import { execFileSync } from 'child_process';
import * as fs from 'fs';
import * as path from 'path';
import { Reply, Request } from '../../lab/aws';
import { GIT_ENV, gitBackend } from '../../lab/git-backend';

export function writeFiles(folder: string, files: Record<string, string>): void {
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), content);
  }
}

/** Makes a repository of one commit, tagged v1.0.0, and returns the commit's id. */
export function createRepository(folder: string, files: Record<string, string>): string {
  writeFiles(folder, files);
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=Lab', '-c', 'user.email=lab@example.com', ...args], {
      cwd: folder,
      env: GIT_ENV,
      encoding: 'utf8',
    });
  git('init', '--quiet', '--initial-branch=main');
  git('add', '.');
  git('commit', '--quiet', '--message=First');
  git('tag', 'v1.0.0');
  return git('rev-parse', 'HEAD').trim();
}

/** Answers with git's own HTTP backend, to those who log in as GitHub asks with a token that `accepts` takes. */
export function serveGit(root: string, accepts: (token: string) => boolean, request: Request): Reply {
  const login = /^x-access-token:(.*)$/.exec(Buffer.from(request.headers.authorization?.slice('Basic '.length) ?? '', 'base64').toString());
  if (!login || !accepts(login[1])) return { status: 401, headers: { 'www-authenticate': 'Basic realm="GitHub"' } };
  return gitBackend(root, request);
}
