import { configuredAddresses } from '../../src/model/addresses';
import { object } from '../checks/rules/judge';
import { deployment, inNamespace, mounting, service, SHOP } from '../checks/rules/references/objects';
import { snapshotOf } from '../snapshot';

const addresses = (...manifests: object[]) => configuredAddresses(snapshotOf([SHOP, ...manifests]));
const found = (...manifests: object[]) =>
  addresses(...manifests)
    .map(({ host, port }) => (port ? `${host}:${port}` : host))
    .join(' ');
const env = (variables: Record<string, string>) => Object.entries(variables).map(([name, value]) => ({ name, value }));
const told = (variables: Record<string, string>) => deployment('web', { env: env(variables) });
const files = (data: Record<string, string>) => object('v1', 'ConfigMap', 'files', { data });

test.each<[Record<string, string>, string]>([
  [{ A: 'http://api/v1?next=http://other' }, 'api:80'],
  [{ A: 'HTTPS://API.example.com.' }, 'api.example.com:443'],
  [{ A: 'jdbc:postgresql://db/shop' }, 'db:5432'],
  [{ A: 'postgresql+asyncpg://db/shop' }, 'db:5432'],
  [{ A: 'jdbc:sqlserver://db:1434;user=me@shop' }, 'db:1434'],
  [{ A: 'thrift://names' }, 'names'],
  [{ A: 'dns:///api:7000' }, 'api:7000'],
  [{ A: 'mongodb://me:pw@db-0.db:1,db-1.db:2/shop?replicaSet=a' }, 'db-0.db:1 db-1.db:2'],
  [{ A: 'amqp://a:b@one,amqp://a:b@two' }, 'one:5672 two:5672'],
  [{ A: 'me:pw@tcp(db:3306)/shop' }, 'db:3306'],
  [{ A: 'http://api/users/@me' }, 'api:80'],
  [{ BROKERS: 'a:9092, b:9092' }, 'a:9092 b:9092'],
  [{ A: '["a:1", "10.0.0.1:2"]' }, 'a:1 10.0.0.1:2'],
  [{ DB_HOST: 'db', DB_PORT: '5433', CACHE_HOST: 'cache', PORT: '8080' }, 'db:5433 cache'],
  [{ PGHOST: 'db', PGPORT: '5433' }, 'db:5433'],
  [{ A: 'Server=db;Port=5433;User Id=me' }, 'db:5433'],
  [{ A: 'host=db port=5433 dbname=orders' }, 'db:5433'],
  [{ NAME: 'api', A: 'http://$(NAME).shop:81' }, 'api.shop:81'],
  [{ JAVA_OPTS: '-Xmx1g -Dorders.url=http://orders -Dlisten=web:80' }, 'orders:80'],
  [{ IMAGE_SERVICE_ADDR: 'images:80' }, 'images:80'],
  [{ QUEUE: 'orders', CACHE_SERVER: 'redis', ENDPOINTS: 'health,metrics', USE_HOST: 'true' }, ''],
  [{ LISTEN_ADDR: 'api:80', KAFKA_ADVERTISED_LISTENERS: 'PLAINTEXT://kafka:9092', A: '0.0.0.0:80', B: 'http://localhost:1' }, ''],
  [{ WORKER_IMAGE: 'api:80', A: 'registry/api:80', B: 's3://api/key', AT: '12:30' }, ''],
  [{ NO_PROXY: 'api:80', CORS_ORIGINS: 'http://api', REDIRECT_URI: 'http://api/back', DB_PASSWORD: 'api:80' }, ''],
  [{ A: 'http://${NAME}:80', B: 'http://api-$(STAGE)', C: 'http://{{ .name }}.shop' }, ''],
])('the variables %j hold "%s"', (variables, expected) => {
  expect(found(told(variables))).toBe(expected);
});

test.each(['p@ss', '12/34', 'a,b:1', 'a#b', 'a?b', 'a;host=b', "a'b"])('the password %s is never taken for a host', (password) => {
  expect(found(told({ A: `postgres://me:${password}@db/shop` }))).toBe('db:5432');
});

test.each<[string[], string]>([
  [['--listen=0.0.0.0:8080', '--orders=http://orders', '--bind', 'web:80'], 'orders:80'],
  [['sh', '-c', 'pg_dump -h db -p 5432'], 'db:5432'],
  [['app', '--orders=orders:80', '--cache', 'cache:6379', '--listen', 'web:80'], 'orders:80 cache:6379'],
  [['app', '--db-host', 'db', '--db-port=5433', '--mode', 'orders'], 'db:5433'],
  [['app', '--to=$(TARGET)'], 'api:81'],
  [['sh', '-c', 'until nc -z -w 2 db 5432; do echo waiting for http://other; done'], 'db:5432'],
  [['sh', '-ec', '# curl http://old\npg_isready -h db -p 5433 && curl -f \\\n "http://${TARGET}/ready"'], 'db:5433 api:81'],
  [['sh', '-c', 'echo http://other'], ''],
  [['du', '-h', 'orders'], ''],
])('the command %j holds "%s"', (command, expected) => {
  const all = addresses(deployment('web', { command, env: env({ TARGET: 'api:81' }) }));
  const inCommand = all.filter(({ setting, host }) => setting.type === 'command' || (host === 'api' && /TARGET/.test(command.join())));
  expect(inCommand.map(({ host, port }) => `${host}:${port}`).sort()).toEqual(expected.split(' ').filter(Boolean).sort());
});

test.each([
  ['a.properties', '# old=http://old\norders.url=http://orders\nredis.host=cache\nredis.port=6380\nname=orders', 'orders:80 cache:6380'],
  ['a.yaml', 'server:\n  port: 80\ndb:\n  host: db # was old:1\n  port: 5433\nbrokers:\n- a:1\n- b:2', 'db:5433 a:1 b:2'],
  ['a.yaml', 'peers:\n- host: a\n  port: 1\n- host: b\n  port: 2\ncors:\n  - http://c\nimage: redis:7', 'a:1 b:2'],
  ['a.yaml', 'url: ${ORDERS_URL:http://orders:81}', 'orders:81'],
  ['a.json', '{"orders":"http://orders:81","hosts":{"api":true},"db":{"host":"db","port":5433}}', 'orders:81 db:5433'],
  ['a.json', '{"server":{"port":8080},"db":{"host":"db"}}', 'db'],
  ['a.ini', '[db]\nhost = db\nport = 1\n; host = old\n[cache]\nhost = cache\nport = 2', 'db:1 cache:2'],
  ['a.xml', '<a xmlns="http://example.com/a">\n<!--\n<url>http://old</url>\n-->\n<url>http://api</url></a>', 'api:80'],
  [
    'nginx.conf',
    'upstream pool { server a:81; }\nserver {\n listen web:80;\n location / { proxy_pass http://pool; }\n location /b { proxy_pass http://b/; }\n return 301 http://c;\n}',
    'a:81 b:80',
  ],
  ['index.html', '<a href="http://api">', ''],
])('the file %s, %j, holds "%s"', (name, text, expected) => {
  expect(found(files({ [name]: text }), mounting({ configMap: { name: 'files' } }))).toBe(expected);
});

test('only the files that a container mounts are read', () => {
  const both = files({ a: 'url=http://a', b: 'url=http://b' });
  const configMap = { name: 'files' };
  expect(found(both, mounting({ projected: { sources: [{ configMap }] } }))).toBe('a:80 b:80');
  expect(found(both, mounting({ configMap: { ...configMap, items: [{ key: 'b', path: 'x' }] } }))).toBe('b:80');
  expect(found(both, mounting({ configMap }, { volumeMounts: [{ name: 'v', mountPath: '/a', subPath: 'a' }] }))).toBe('a:80');
  expect(found(both, mounting({ configMap }, { volumeMounts: [] }))).toBe('');
});

test("a default does not count where a Secret may set the variable, and the pod's namespace is known", () => {
  const command = ['sh', '-c', 'curl ${URL:-http://api}'];
  expect(found(deployment('web', { command }))).toBe('api:80');
  expect(found(deployment('web', { command, envFrom: [{ secretRef: { name: 's' } }] }))).toBe('');
  const namespace = { name: 'NS', valueFrom: { fieldRef: { fieldPath: 'metadata.namespace' } } };
  expect(found(deployment('web', { env: [namespace, ...env({ A: 'api.$(NS).svc:1' })] }))).toBe('api.shop.svc:1');
});

test.each<[string, string | undefined]>([
  ['api', 'shop/api'],
  ['api.shop.svc.cluster.local.', 'shop/api'],
  ['db.data', 'data/db'],
  ['db-0.db.data.svc', 'data/db'],
  ['api-1.api', 'shop/api'],
  ['gone.data', 'data/gone'],
  ['db.dtaa', 'dtaa/db'],
  ['alias', 'data/db'],
  ['example.com', undefined],
  ['www.api', undefined],
])('the host %s names the Service %s', (host, key) => {
  const alias = service('alias', { type: 'ExternalName', externalName: 'db.data.svc.cluster.local' });
  const [address] = addresses(service('api'), alias, inNamespace('data', service('db')), told({ A: `http://${host}` }));
  expect(address.serviceKey).toBe(key);
});

test.each([
  ['PAYMENTS_URL', 'https://api.example.com', true],
  ['A', 'postgres://db.example.com', true],
  ['SMTP_HOST', 'mail.example.com', true],
  ['PUBLIC_URL', 'https://shop.example.com', false],
  ['A', 'https://example.com', false],
])('%s=%s is surely dialled: %s', (name, value, isSure) => {
  expect(addresses(told({ [name]: value }))).toMatchObject([{ isSure }]);
});
