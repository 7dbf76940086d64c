// Stand-ins for servers outside the cluster. Their addresses are on the lab's own bridge, so no packet for them leaves its namespace.
import { once } from 'events';
import * as net from 'net';
import * as tls from 'tls';
import { selfSigned } from './certificate';
import { addOutsideAddress, writeHosts } from './network';
import { labServer } from './server';

/** By name. 203.0.113.0/24 is reserved for documentation, and plays the internet. 10.0.0.0/16 plays the VPC. */
export const OUTSIDE_HOSTS: Record<string, string> = {
  'api.pay.test': '203.0.113.1',
  'files.pay.test': '203.0.113.2',
  'eu.files.pay.test': '203.0.113.3',
  'api.mail.test': '203.0.113.4',
  'sqs.eu-west-1.amazonaws.com': '203.0.113.5',
  'sqs.eu-west-1.api.aws': '203.0.113.6',
  'orders.db.internal': '10.0.1.5',
  'users.db.internal': '10.0.2.5',
  'search.vpc.internal': '10.0.3.5',
  'pod-identity.internal': '169.254.170.23',
};

const PORTS = [80, 443, 5432, 8443];
const TLS_HANDSHAKE = 0x16;

/** Takes a connection with or without TLS, so that one which fails was stopped on its way. */
function standIn(reached: string, credentials: tls.TlsOptions): net.Server {
  const plain = labServer(reached);
  const secure = tls.createServer(credentials, (socket) => plain.emit('connection', socket));
  return net.createServer((socket) => {
    socket.on('error', () => socket.destroy());
    socket.once('readable', () => {
      const first: Buffer | null = socket.read();
      if (!first) return;
      socket.unshift(first);
      // A listener that is added during this event would not be told of the same bytes.
      setImmediate(() => (first[0] === TLS_HANDSHAKE ? secure : plain).emit('connection', socket));
    });
  });
}

/** Outcomes name a stand-in as `outside/<address>:<port>`. */
export async function startOutside(): Promise<void> {
  const credentials = selfSigned('outside', Object.keys(OUTSIDE_HOSTS));
  writeHosts(OUTSIDE_HOSTS);
  for (const address of Object.values(OUTSIDE_HOSTS)) {
    addOutsideAddress(address);
    for (const port of PORTS) await once(standIn(`outside/${address}:${port}`, credentials).listen(port, address), 'listening');
  }
}
