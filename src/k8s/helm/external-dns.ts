import { ApiObject } from 'cdk8s';
import { k8s } from 'cdk8s-plus-28';
import { Construct } from 'constructs';
import { EXTERNAL_DNS } from './compatibility';
import { DnsZone, ExternalDnsProps } from './external-dns-props';
import { rulesFor } from './external-dns-rules';
import { guardWiring, NAME, valuesFor, ZoneType } from './external-dns-values';
import { HardenedHelmRelease } from './release';
import { checkRepository } from './release-checks';
import { UserValues } from './user-values';
import { arn, boolean, hostedZoneId, matching, struct } from '../../common/formats';
import { dnsSubdomain } from '../../common/names';
import { Data } from '../../common/objects';
import { Problems, show } from '../../common/problems';
import { exactVersion } from '../../common/versions';
import { ROLE_ANNOTATION } from '../../manifest/well-known';
import { checkResolved, contextOf, emit, Stage, warn } from '../core';
import { checkSpelling } from '../core/props';
import { addRoleGuard } from '../core/role-guard';

/** No mesh or default deny stands between its pods and AWS. */
const NAMESPACE = 'kube-system';
const REPOSITORY = 'https://kubernetes-sigs.github.io/external-dns';

/** It is written into a TXT record, between commas. */
const ownerId = matching(/^[A-Za-z0-9]([\w./-]*[A-Za-z0-9])?$/, 'an owner id: use letters, digits, "-", "_", "." and "/"', 100);

/**
 * ExternalDNS, which points the host of each entrypoint at its load balancer in Route 53.
 *
 * ExternalDNS writes each host to all of its zones, so public and private zones get separate releases.
 */
export class ExternalDns extends Construct {
  /** The release for the public zones, if there are any. */
  public readonly publicRelease?: HardenedHelmRelease;

  /** The release for the private zones, if there are any. */
  public readonly privateRelease?: HardenedHelmRelease;

  /** The ServiceAccount that both releases run as. */
  public readonly serviceAccount: ApiObject;

  /** The namespace of the releases and their ServiceAccount. */
  public readonly namespace: string = NAMESPACE;

  /** The ServiceAccount that the `PodRole` has to name. */
  public readonly serviceAccountName: string = NAME;

  constructor(scope: Construct, id: string, props: ExternalDnsProps) {
    super(scope, id);
    checkSpelling(this, 'k8s.ExternalDnsProps', props);
    const problems = new Problems(this.node.path);
    const context = contextOf(this);
    if (context.externalDnsPath) problems.add(`the app already has an ExternalDns, at [${context.externalDnsPath}]; add the zones to that`);
    this.checkProps(problems, props);
    this.checkZones(problems, props);
    const user = new UserValues(problems, 'values', props.values);
    guardWiring(user);
    problems.throwIfAny();
    context.externalDnsPath = this.node.path;

    const annotations = props.roleArn == null ? undefined : { [ROLE_ANNOTATION]: props.roleArn };
    const metadata = { name: NAME, namespace: NAMESPACE, annotations };
    this.serviceAccount = emit(this, 'ServiceAccount', k8s.KubeServiceAccount.manifest({ metadata }));
    if (props.waitForRole !== false) addRoleGuard(this, { namespace: NAMESPACE, label: NAME, serviceAccountName: NAME });

    const zones = { public: copyOf(props.publicZones), private: copyOf(props.privateZones) };
    if (zones.public.length > 0) this.publicRelease = this.addRelease('public', valuesFor('public', zones.public, user, props), props);
    if (zones.private.length > 0) this.privateRelease = this.addRelease('private', valuesFor('private', zones.private, user, props), props);
    context.rules.push(...rulesFor({ ...zones, publishInternalHosts: props.publishInternalHosts ?? false }));
    this.warnOfVersion(props.version);
  }

  private checkProps(problems: Problems, props: ExternalDnsProps): void {
    if (props.ownerId == null) problems.add('ownerId is required');
    checkResolved(this, problems, 'ownerId', props.ownerId, (value) => {
      return value === 'default' ? "is that of every ExternalDNS that sets none; use the cluster's name" : ownerId(value);
    });
    problems.require('version', props.version, exactVersion);
    checkRepository(problems, props.repository ?? REPOSITORY);
    problems.check('credentialsSecretName', props.credentialsSecretName, dnsSubdomain);
    checkResolved(this, problems, 'roleArn', props.roleArn, arn('iam', 'role/[\\w+=,.@/-]+', 'the ARN of an IAM role'));
    problems.check('waitForRole', props.waitForRole, boolean);
    problems.check('publishInternalHosts', props.publishInternalHosts, boolean);
  }

  private checkZones(problems: Problems, props: ExternalDnsProps): void {
    const { publicZones, privateZones, publishInternalHosts } = props;
    if (!publicZones?.length && !privateZones?.length) problems.add('there is no zone to write to; set publicZones or privateZones');
    if (!publicZones?.length && publishInternalHosts) problems.ignored({ publishInternalHosts }, 'there are no publicZones');

    const seen = new Set<string>();
    for (const [prop, zones] of Object.entries({ publicZones, privateZones })) {
      if (!problems.checkEach(prop, zones, struct)) continue;
      for (const [index, { id, name }] of (zones ?? []).entries()) {
        problems.require(`${prop}[${index}].name`, name, dnsSubdomain);
        const idProp = `${prop}[${index}].id`;
        if (id == null) {
          problems.add(`${idProp} is required`);
        } else if (seen.has(id)) {
          problems.add(`${idProp} ${show(id)} is listed twice; a public and a private zone each have an id of their own`);
        } else {
          checkResolved(this, problems, idProp, id, hostedZoneId);
        }
        seen.add(id);
      }
    }
  }

  private addRelease(type: ZoneType, values: Data, props: ExternalDnsProps): HardenedHelmRelease {
    return new HardenedHelmRelease(this, type, {
      chart: NAME,
      releaseName: `${NAME}-${type}`,
      namespace: NAMESPACE,
      version: props.version,
      repository: props.repository ?? REPOSITORY,
      credentialsSecretName: props.credentialsSecretName,
      values,
      // Nothing needs it in order to start, so no later stage should wait while its pods wait for their role.
      stage: Stage.APPS,
    });
  }

  /** Not left to the release, as other projects have a chart of this name. */
  private warnOfVersion(version: string): void {
    if (EXTERNAL_DNS.versions.includes(version)) return;
    const remedy = `use ${EXTERNAL_DNS.versions.join(' or ')}, or try it on a test cluster and acknowledge this`;
    warn(this, 'untested-version', `${NAME} ${version} has not been rendered with Keelson; ${remedy}`);
  }
}

function copyOf(zones: readonly DnsZone[] | undefined): DnsZone[] {
  return (zones ?? []).map(({ id, name }) => ({ id, name }));
}
