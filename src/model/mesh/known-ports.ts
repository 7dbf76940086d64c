// Ports that by convention carry something other than HTTP.
import { Backend } from '../services';

export interface KnownProtocol {
  readonly name: string;
  /** Set where the client waits for the server's greeting, so that a proxy which waits for the client waits for ever. */
  readonly serverSpeaksFirst?: boolean;
  /** Set where HTTP servers use the port too, so that only an image of this name tells. */
  readonly image?: RegExp;
}

const KNOWN = new Map<number, KnownProtocol>([
  [25, { name: 'SMTP', serverSpeaksFirst: true }],
  [587, { name: 'SMTP', serverSpeaksFirst: true }],
  [1433, { name: 'SQL Server' }],
  [1883, { name: 'MQTT' }],
  [2181, { name: 'ZooKeeper' }],
  [3306, { name: 'MySQL', serverSpeaksFirst: true }],
  [4222, { name: 'NATS', serverSpeaksFirst: true }],
  [5432, { name: 'PostgreSQL' }],
  [5672, { name: 'AMQP' }],
  [6379, { name: 'Redis' }],
  [9042, { name: 'Cassandra' }],
  [9092, { name: 'Kafka', image: /kafka(?![-_]?(exporter|ui|rest|connect))|redpanda/ }],
  [11211, { name: 'memcached' }],
  [27017, { name: 'MongoDB' }],
]);

export function knownProtocolAt({ workload, port }: Backend): KnownProtocol | undefined {
  const known = KNOWN.get(port);
  if (!known?.image) return known;
  return workload.pod.containers?.some(({ image = '' }) => known.image?.test(image)) ? known : undefined;
}

/** Of a port whose server is not in sight. */
export function knownProtocolOn(port: number | undefined): KnownProtocol | undefined {
  const known = KNOWN.get(port ?? 0);
  return known?.image ? undefined : known;
}
