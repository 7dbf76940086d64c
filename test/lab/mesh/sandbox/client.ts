import * as http from 'http';
import * as net from 'net';
import { text } from 'stream/consumers';
import { Outcome } from '../../../recordings/mesh';

/** What a TCP client sends and the app sends back. No proxy can take it for HTTP or TLS. */
export const TCP_GREETING = '\0hello over plain TCP\r\n\r\n';

const TIMEOUT_MS = 10_000;

/** A request as it goes on the wire. */
export interface Message {
  readonly address: string;
  readonly port: number;
  /** Absent for plain TCP. */
  readonly http?: { readonly method: string; readonly path: string; readonly headers: Record<string, string> };
}

export type Answer = Pick<Outcome, 'status' | 'failure' | 'body' | 'headers'>;

const FAILURES: Record<string, Outcome['failure']> = {
  ECONNREFUSED: 'refused',
  ECONNRESET: 'closed',
  EPIPE: 'closed',
  ABORT_ERR: 'timeout',
};

async function sendTcp({ address, port }: Message, signal: AbortSignal): Promise<Answer> {
  const socket = net.connect({ host: address, port, signal });
  socket.write(TCP_GREETING);
  return (await text(socket)) === TCP_GREETING ? {} : { failure: 'closed' };
}

async function sendHttp(message: Message, signal: AbortSignal): Promise<Answer> {
  const response = await new Promise<http.IncomingMessage>((resolve, reject) => {
    http
      .request({ host: message.address, port: message.port, ...message.http, agent: false, signal }, resolve)
      .on('error', reject)
      .end();
  });
  const status = response.statusCode!;
  const body = await text(response);
  const headers = Object.entries(response.headers).filter(([name]) => name === 'location' || name.startsWith('access-control-'));
  return {
    status,
    // The text of a 503 depends on the moment at which a connection broke.
    body: body && status < 500 ? body : undefined,
    headers: headers.length > 0 ? (Object.fromEntries(headers) as Record<string, string>) : undefined,
  };
}

/** Sends a message on a new connection. */
export async function send(message: Message): Promise<Answer> {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  try {
    return await (message.http ? sendHttp(message, signal) : sendTcp(message, signal));
  } catch (error) {
    const failure = FAILURES[(error as NodeJS.ErrnoException).code!];
    if (!failure) throw error;
    return { failure };
  }
}
