// Stand-ins for servers outside the cluster. Their addresses are on the lab's own bridge, so no packet for them leaves its namespace.
import { once } from 'events';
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

const TLS_PORTS = [443, 8443];
const PLAIN_PORTS = [80, 5432];

/** Outcomes name a stand-in as `outside/<address>:<port>`. */
export async function startOutside(): Promise<void> {
  const credentials = selfSigned('outside', Object.keys(OUTSIDE_HOSTS));
  writeHosts(OUTSIDE_HOSTS);
  for (const address of Object.values(OUTSIDE_HOSTS)) {
    addOutsideAddress(address);
    for (const port of [...PLAIN_PORTS, ...TLS_PORTS]) {
      const plain = labServer(`outside/${address}:${port}`);
      const server = TLS_PORTS.includes(port) ? tls.createServer(credentials, (socket) => plain.emit('connection', socket)) : plain;
      await once(server.listen(port, address), 'listening');
    }
  }
}
