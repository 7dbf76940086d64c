import { Token } from 'aws-cdk-lib';
import * as iam from 'aws-cdk-lib/aws-iam';
import { CLOUDFLARED_UNIT } from './modules/parts';
import { Plan } from './plan/compose';

/** The APIs that the boot agent and the modules call. Each has a VPC endpoint of the same name. */
const SERVICES = ['autoscaling', 'ec2', 'route53', 's3', 'ssm'];

const TUNNEL: Destination = { name: 'Cloudflare', port: 7844, protocols: ['tcp', 'udp'], atBoot: false };

/** Something that an instance connects to. */
export interface Destination {
  readonly name: string;
  readonly port: number;
  readonly protocols: string[];
  /** Whether the boot fails without it. */
  readonly atBoot: boolean;
  readonly service?: string;
}

/** What an instance needs of its role and its network, as far as the plan says. What a step's script does is out of sight. */
export interface Needs {
  /** Without these the boot fails. */
  readonly bootActions: string[];
  readonly planActions: string[];
  readonly destinations: Destination[];
}

export const NO_NEEDS: Needs = { bootActions: [], planActions: [], destinations: [] };

export function needsOf(plan: Plan, bootActions: string[]): Needs {
  const planActions = plan.policyStatements.filter(({ effect }) => effect === iam.Effect.ALLOW).flatMap(({ actions }) => actions);
  const calls = (actions: string[], service: string) => actions.some((action) => action.startsWith(`${service}:`));
  const apis = SERVICES.filter((service) => calls([...bootActions, ...planActions], service)).map((service) => ({
    name: `the ${service} API`,
    port: 443,
    protocols: ['tcp'],
    atBoot: calls(bootActions, service),
    service,
  }));
  const downloads = plan.downloads.filter(({ url }) => !Token.isUnresolved(url) && URL.canParse(url)).map(({ url }) => hostOf(url));
  const hasTunnel = plan.units.some(({ name }) => name === CLOUDFLARED_UNIT);
  return { bootActions, planActions, destinations: [...apis, ...downloads, ...(hasTunnel ? [TUNNEL] : [])] };
}

function hostOf(url: string): Destination {
  const { hostname, port, protocol } = new URL(url);
  const usualPort = protocol === 'http:' ? 80 : 443;
  const service = /(^|\.)s3([.-].*)?\.amazonaws\.com$/.test(hostname) ? 's3' : undefined;
  return { name: hostname, port: Number(port || usualPort), protocols: ['tcp'], atBoot: true, service };
}
