import { createHash } from 'crypto';
import { Duration, Token } from 'aws-cdk-lib';
import * as iam from 'aws-cdk-lib/aws-iam';
import * as route53 from 'aws-cdk-lib/aws-route53';
import { scriptFile } from './parts';
import { boolean, matching } from '../../common/formats';
import { Format, Problems, show } from '../../common/problems';
import { BootPlan } from '../plan/boot-plan';
import { having, known, seconds } from '../plan/formats';
import { IApplianceModule, ModuleContext } from '../plan/module';
import { checkModuleSpelling } from '../plan/module-spelling';
import { command } from '../plan/shell';

/** Properties for `SelfRegistrationModule`. */
export interface SelfRegistrationModuleProps {
  /** The hosted zone, in the appliance's account. */
  readonly zone: route53.IHostedZone;

  /** The name of the A record: relative to the zone, or in full. One that ends in "." is never taken as relative. */
  readonly recordName: string;

  /**
   * Whether to register the public address. An instance without one fails its boot.
   *
   * @default false
   */
  readonly publicAddress?: boolean;

  /**
   * How long resolvers may keep the address of an instance that has been replaced.
   *
   * @default Duration.seconds(60)
   */
  readonly ttl?: Duration;
}

const dnsName: Format = matching(/^[\w-]{1,63}(\.[\w-]{1,63})*\.?$/, 'a DNS name of letters, digits, "-" and "_"', 253);

/** Points one A record at the instance, each time that it has passed its ready checks. */
export class SelfRegistrationModule implements IApplianceModule {
  constructor(private readonly props: SelfRegistrationModuleProps) {}

  public bind(context: ModuleContext): BootPlan {
    checkModuleSpelling('SelfRegistrationModule', this.props, context);
    const { group } = context;
    const { zone, recordName, publicAddress, ttl } = this.props;
    const problems = new Problems('SelfRegistrationModule');
    const usable = [
      problems.require('zone', zone, having('hostedZoneId', 'a hosted zone')),
      problems.require('recordName', recordName, known(dnsName)),
    ];
    const name = usable.every(Boolean) ? fullName(problems, recordName, zone) : '';
    problems.check('publicAddress', publicAddress, boolean);
    if (publicAddress && context._associatePublicIpAddress === false) {
      problems.add("publicAddress is true, but the appliance's associatePublicIpAddress is false; remove one of the two");
    }
    problems.check('ttl', ttl, seconds(0, 86400));
    if (group && group.maxCapacity > 1) {
      problems.add(
        `the group's maxCapacity is ${group.maxCapacity}, but the record holds one address, which could be that of an instance ` +
          'that has been scaled in; set maxCapacity to 1, or put a load balancer in front',
      );
    }
    problems.throwIfAny();

    const script = scriptFile('self-registration.sh');
    const address = publicAddress ? 'public-ipv4' : 'local-ipv4';
    return {
      files: [script],
      afterReadySteps: [{ name: stepNameOf(name), script: command(script.path, zone.hostedZoneId, name, ttl?.toSeconds() ?? 60, address) }],
      policyStatements: [
        new iam.PolicyStatement({
          actions: ['route53:ChangeResourceRecordSets'],
          resources: [zone.hostedZoneArn],
          conditions: {
            'ForAllValues:StringEquals': {
              'route53:ChangeResourceRecordSetsNormalizedRecordNames': [name],
              'route53:ChangeResourceRecordSetsRecordTypes': ['A'],
              'route53:ChangeResourceRecordSetsActions': ['UPSERT'],
            },
          },
        }),
      ],
    };
  }
}

/** The spelling that IAM compares. */
const normalized = (name: string): string => name.toLowerCase().replace(/\.$/, '');

function fullName(problems: Problems, recordName: string, zone: route53.IHostedZone): string {
  const name = normalized(recordName);
  const suffix = nameOf(zone);
  if (suffix && `.${name}`.endsWith(`.${suffix}`)) return name;
  if (recordName.endsWith('.')) {
    if (suffix) problems.add(`recordName ${show(recordName)} is outside the zone ${suffix}; choose a name in it`);
    return name;
  }
  if (suffix) problems.check('the full recordName', `${name}.${suffix}`, dnsName);
  else problems.add(`recordName ${show(recordName)} is relative to a zone whose name is unknown at synth; give it in full, ending in "."`);
  return `${name}.${suffix}`;
}

function nameOf(zone: route53.IHostedZone): string | undefined {
  try {
    return Token.isUnresolved(zone.zoneName) ? undefined : normalized(zone.zoneName);
  } catch {
    // A zone from `fromHostedZoneId` throws.
    return undefined;
  }
}

/** A name for each record, so that an appliance can have several. */
function stepNameOf(name: string): string {
  return `register-${createHash('sha256').update(name).digest('hex').slice(0, 6)}`;
}
