// Plays every container that is not Istio's. Usage: app.ts NAMESPACE/WORKLOAD PORT...
import { once } from 'events';
import { send } from './client';
import { labServer } from './server';
import { serve } from '../channel';

const [workload, ...ports] = process.argv.slice(2);

function listen(port: string): Promise<unknown> {
  return once(labServer(`${workload}:${port}`).listen(Number(port), '0.0.0.0'), 'listening');
}

serve(async () => {
  await Promise.all(ports.map(listen));
  return send;
});
