import { sign } from 'crypto';
import { setTimeout as sleep } from 'timers/promises';
import { sameName, TokenScope } from './request';
import { App } from './store';
import { show } from '../../../common/problems';
import { Failure, rootCodeOf } from '../../core/handler/failure';
import { Retrier } from '../../core/handler/retry';

/** A JWT starts a minute early and ends a minute short of GitHub's ten, so a smaller skew than this cannot be why it failed. */
const HARMLESS_SKEW_MS = 30_000;

interface Answer {
  readonly status: number;
  readonly headers: Headers;
  readonly body: any;
  /** GitHub's status and message, fit for a log. */
  readonly summary: string;
}

export interface Minted {
  readonly token: string;
  readonly expiresAt: string;
}

/** GitHub's API, as one app sees it during one invocation. */
export class GitHub {
  private readonly deadline: number;
  /** How far GitHub's clock is ahead of ours. */
  private skewMs = 0;

  constructor(
    private readonly apiUrl: string,
    private readonly app: App,
    private readonly retrier: Retrier,
  ) {
    this.deadline = Date.now() + retrier.seconds * 1000;
  }

  public async mint(owner: string, scope: TokenScope): Promise<Minted> {
    const { status, body, summary } = await this.call(
      'POST',
      `/app/installations/${await this.installationOf(owner)}/access_tokens`,
      scope,
    );
    if (status === 201 && typeof body?.token === 'string') return { token: body.token, expiresAt: body.expires_at };
    const remedy = status === 422 ? '; check that the app is installed on each repository, and has been granted each permission' : '';
    throw new Failure(`GitHub gave no token: ${summary}${remedy}`);
  }

  /** It goes by owner: a transferred repository leads to another account, where the same bare names mean other repositories. */
  private async installationOf(owner: string): Promise<number> {
    for (const kind of ['orgs', 'users']) {
      const { status, body, summary } = await this.call('GET', `/${kind}/${encodeURIComponent(owner)}/installation`);
      if (status === 404) continue;
      if (status === 200 && Number.isInteger(body?.id) && sameName(String(body.account?.login), owner)) return body.id;
      throw new Failure(`GitHub did not name the installation on ${owner}: ${summary}; check apiUrl, and that the account was not renamed`);
    }
    throw new Failure(`the app ${this.app.id} is not installed on ${owner} at ${this.apiUrl}; install it there`);
  }

  private call(method: string, path: string, body?: object): Promise<Answer> {
    return this.retrier.run(async () => {
      let answer = await this.send(method, path, body);
      if (answer.status === 401 && this.adoptClock(answer.headers)) answer = await this.send(method, path, body);

      const { status, summary } = answer;
      if (status === 401) {
        throw new Failure(
          `GitHub does not accept the key of app ${this.app.id}: ${summary}; populate the secret with the app's id and a current key`,
        );
      }
      if (status >= 300 && status < 400) {
        throw new Failure(
          `GitHub redirects ${path} (${status}), and the broker follows no redirect; check the credential's apiUrl and owner`,
        );
      }
      if (status >= 500) throw new Failure(`GitHub keeps failing: ${summary}; try again later`, true);
      const seconds = rateLimitSeconds(answer);
      if (seconds === undefined) return answer;
      const canWait = Date.now() + seconds * 1000 <= this.deadline;
      if (canWait) await sleep(seconds * 1000);
      throw new Failure(`GitHub's rate limit is reached; try again in ${seconds} seconds`, canWait);
    });
  }

  private async send(method: string, path: string, payload?: object): Promise<Answer> {
    const jwt = this.jwt();
    try {
      const response = await fetch(this.apiUrl + path, {
        method,
        headers: {
          accept: 'application/vnd.github+json',
          authorization: `Bearer ${jwt}`,
          'user-agent': 'keelson-broker',
          ...(payload && { 'content-type': 'application/json' }),
        },
        body: JSON.stringify(payload),
        redirect: 'manual',
        signal: AbortSignal.timeout(8_000),
      });
      const body: any = await response.json().catch((error) => (error.name === 'SyntaxError' ? undefined : Promise.reject(error)));
      // A proxy's error may quote the request.
      const message = typeof body?.message === 'string' ? ` ${show(body.message.replaceAll(jwt, '...'))}` : '';
      return { status: response.status, headers: response.headers, body, summary: `${response.status}${message}` };
    } catch (error) {
      throw new Failure(
        `could not reach ${this.apiUrl}: ${rootCodeOf((error as Error).cause ?? error)}; check that it can be reached from the internet`,
        true,
      );
    }
  }

  /** Takes the time from GitHub's answer. Returns whether that makes a difference. */
  private adoptClock(headers: Headers): boolean {
    const skewMs = Date.parse(headers.get('date') ?? '') - Date.now();
    const differs = Math.abs(skewMs - this.skewMs) > HARMLESS_SKEW_MS;
    if (differs) this.skewMs = skewMs;
    return differs;
  }

  private jwt(): string {
    const { id, key } = this.app;
    const now = Math.floor((Date.now() + this.skewMs) / 1000);
    const claims = { iat: now - 60, exp: now + 540, iss: /^\d+$/.test(id) ? Number(id) : id };
    const signed = [{ alg: 'RS256', typ: 'JWT' }, claims].map((part) => Buffer.from(JSON.stringify(part)).toString('base64url')).join('.');
    return `${signed}.${sign('sha256', Buffer.from(signed), key).toString('base64url')}`;
  }
}

/** How long GitHub wants us to wait, if this answer is a rate limit. */
function rateLimitSeconds({ status, headers, summary }: Answer): number | undefined {
  if (status !== 403 && status !== 429) return undefined;
  const retryAfter = headers.get('retry-after') ?? '';
  if (/^\d+$/.test(retryAfter)) return Number(retryAfter);
  const untilReset = Number(headers.get('x-ratelimit-reset') ?? NaN) - Date.parse(headers.get('date') ?? '') / 1000;
  if (headers.get('x-ratelimit-remaining') === '0' && !Number.isNaN(untilReset)) return Math.max(untilReset, 1);
  return status === 429 || /rate limit/i.test(summary) ? 60 : undefined;
}
