import { once } from 'events';
import * as fs from 'fs';
import * as http from 'http';
import * as http2 from 'http2';
import * as https from 'https';
import * as net from 'net';
import { text } from 'stream/consumers';
import { certificateFile } from './certificate';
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
  /** Set for TLS, which only the stand-ins outside the cluster speak. */
  readonly serverName?: string;
  readonly isGrpc?: boolean;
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
  const { address, port, serverName } = message;
  const options = { host: address, port, ...message.http, agent: false, signal };
  const request = serverName
    ? https.request({ ...options, servername: serverName, ca: fs.readFileSync(certificateFile('outside')) })
    : http.request(options);
  const [response] = await once(request.end(), 'response');
  return answerOf(response.statusCode, response.headers, await text(response));
}

/** HTTP/2 without TLS, with gRPC's headers and no message. A proxy refuses such a request with 200 and a `grpc-status`. */
async function sendGrpc({ address, port, http: request }: Message, signal: AbortSignal): Promise<Answer> {
  const { host, ...headers } = request!.headers;
  const session = http2.connect(`http://${address}:${port}`);
  // The stream reports the same error.
  session.on('error', () => undefined);
  try {
    const pseudoHeaders = { ':authority': host, ':method': request!.method, ':path': request!.path };
    const stream = session.request({ ...pseudoHeaders, ...headers, te: 'trailers' }, { signal });
    const [received] = await once(stream.end(), 'response');
    return answerOf(received[':status'], received, await text(stream));
  } finally {
    session.destroy();
  }
}

/** Metrics differ at each scrape, so only their sources are kept. */
function steadyPartOf(body: string): string {
  const sources = new Set(body.match(/^(envoy|lab)(?=_)/gm));
  return sources.size > 0 ? `metrics of ${[...sources].sort().join(' and ')}` : body;
}

function answerOf(status: number, received: http.IncomingHttpHeaders, body: string): Answer {
  const headers = Object.entries(received).filter(([name]) => /^(location$|grpc-status$|access-control-)/.test(name));
  return {
    status,
    // The text of a 503 depends on the moment at which a connection broke.
    body: body && status < 500 ? steadyPartOf(body) : undefined,
    headers: headers.length > 0 ? (Object.fromEntries(headers) as Record<string, string>) : undefined,
  };
}

/** Sends a message on a new connection. */
export async function send(message: Message): Promise<Answer> {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  try {
    if (message.isGrpc) return await sendGrpc(message, signal);
    return await (message.http ? sendHttp(message, signal) : sendTcp(message, signal));
  } catch (error) {
    const failure = FAILURES[(error as NodeJS.ErrnoException).code!];
    if (!failure) throw error;
    return { failure };
  }
}
