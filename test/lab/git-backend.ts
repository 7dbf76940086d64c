import { execFileSync } from 'child_process';
import { Reply, Request } from './aws/loopback';

/** All that git sees of the environment, so that none of the developer's settings apply. */
export const GIT_ENV = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' };

/** Answers a request for one of the repositories below `root`, with git's own HTTP backend. */
export function gitBackend(root: string, { method, url, headers, body }: Request): Reply {
  const [file, query = ''] = url.split('?');
  const output = execFileSync('git', ['http-backend'], {
    input: body,
    maxBuffer: 2 ** 28,
    env: {
      ...GIT_ENV,
      GIT_PROJECT_ROOT: root,
      GIT_HTTP_EXPORT_ALL: '1',
      GIT_PROTOCOL: headers['git-protocol'] as string,
      PATH_INFO: file.replace('.git/', '/'),
      QUERY_STRING: query,
      REQUEST_METHOD: method,
      CONTENT_TYPE: headers['content-type'],
      HTTP_CONTENT_ENCODING: headers['content-encoding'],
    },
  });
  const end = output.indexOf('\r\n\r\n');
  const { Status = '200', ...fields } = Object.fromEntries(
    String(output.subarray(0, end))
      .split('\r\n')
      .map((line) => line.split(': ')),
  );
  return { status: parseInt(Status), headers: fields, body: output.subarray(end + 4) };
}
