import * as core from '#imports/core.cnrm.cloud.google.com';
import { Construct } from 'constructs';
import { ConfigConnectorNamespace, ConfigConnectorSettingsProps } from './settings-props';
import { CNRM, projectId } from './site';
import { boolean, matching, struct } from '../common/formats';
import { dnsLabel } from '../common/names';
import { Problems } from '../common/problems';
import { contextOf, emit, Stage, Staging } from '../k8s/core';
import { AppFinding } from '../k8s/core/context';
import { checkSpelling } from '../k8s/core/props';
import { findingAt } from '../k8s/core/warnings';
import { originText } from '../manifest/origin';
import { Snapshot } from '../manifest/snapshot';

const accountEmail = matching(
  /^[-a-z0-9]+@[-a-z0-9.]+\.gserviceaccount\.com$/,
  'the address of a service account, such as connector@my-project.iam.gserviceaccount.com',
);

/** Tells an installed Config Connector operator which Google identities to act as. A cluster has one. */
export class ConfigConnectorSettings extends Construct {
  constructor(scope: Construct, id: string, props: ConfigConnectorSettingsProps) {
    super(scope, id);
    checkSpelling(this, 'gcp.ConfigConnectorSettingsProps', props);
    const { googleServiceAccount, namespaces, paused } = props;
    const problems = new Problems(this.node.path);
    if ((googleServiceAccount == null) === (namespaces == null)) {
      problems.add('give exactly one of googleServiceAccount (cluster mode) and namespaces (namespaced mode)');
    }
    problems.check('googleServiceAccount', googleServiceAccount, accountEmail);
    problems.check('paused', paused, boolean);
    if (namespaces != null && problems.checkEach('namespaces', namespaces, struct)) checkNamespaces(problems, namespaces);
    const context = contextOf(this);
    if (context.configConnectorPath) {
      problems.add(`the cluster's settings are already at [${context.configConnectorPath}]; list every namespace there`);
    }
    problems.throwIfAny();
    context.configConnectorPath = this.node.path;

    if (namespaces) context.finalChecks.add((snapshot) => unmanaged(this, snapshot));
    Staging.assign(this, Stage.CONFIG);
    // The operator accepts only these names. Absent keeps it from writing into specs that Git owns.
    emit(
      this,
      'Resource',
      core.ConfigConnector.manifest({
        metadata: { name: `configconnector.core.${CNRM}` },
        spec: {
          mode: namespaces ? core.ConfigConnectorSpecMode.NAMESPACED : core.ConfigConnectorSpecMode.CLUSTER,
          googleServiceAccount,
          stateIntoSpec: core.ConfigConnectorSpecStateIntoSpec.ABSENT,
          actuationMode: paused ? core.ConfigConnectorSpecActuationMode.PAUSED : core.ConfigConnectorSpecActuationMode.RECONCILING,
        },
      }),
    );
    for (const entry of namespaces ?? []) {
      emit(
        this,
        `Context-${entry.namespace}`,
        core.ConfigConnectorContext.manifest({
          metadata: { name: `configconnectorcontext.core.${CNRM}`, namespace: entry.namespace },
          spec: {
            googleServiceAccount: entry.googleServiceAccount,
            billingProject: entry.billingProject,
            requestProjectPolicy: entry.billingProject
              ? core.ConfigConnectorContextSpecRequestProjectPolicy.BILLING_UNDERSCORE_PROJECT
              : undefined,
            stateIntoSpec: core.ConfigConnectorContextSpecStateIntoSpec.ABSENT,
            actuationMode:
              (entry.paused ?? paused)
                ? core.ConfigConnectorContextSpecActuationMode.PAUSED
                : core.ConfigConnectorContextSpecActuationMode.RECONCILING,
          },
        }),
      );
    }
  }
}

/** In namespaced mode, a namespace without a context has no controller. */
function* unmanaged(scope: Construct, snapshot: Snapshot): Iterable<AppFinding> {
  const covered = new Set(snapshot.ofKind(`ConfigConnectorContext.core.${CNRM}`).map(({ namespace }) => namespace));
  for (const { kind, namespace, origin } of snapshot.resources) {
    if (!kind.endsWith(CNRM) || namespace === undefined || covered.has(namespace)) continue;
    covered.add(namespace);
    yield findingAt(
      scope,
      'gcp-unmanaged-namespace',
      `nothing would create [${originText(origin)}], since ${namespace} is not in namespaces; add it`,
    );
  }
}

function checkNamespaces(problems: Problems, namespaces: ConfigConnectorNamespace[]): void {
  if (namespaces.length === 0) problems.add('namespaces is empty, so nothing would be managed; list at least one');
  namespaces.forEach((entry, index) => {
    const at = `namespaces[${index}]`;
    const repeated = namespaces.slice(0, index).some(({ namespace }) => namespace === entry.namespace);
    problems.require(`${at}.namespace`, entry.namespace, (name) =>
      repeated ? 'is listed twice; a namespace has one identity' : dnsLabel(name),
    );
    problems.require(`${at}.googleServiceAccount`, entry.googleServiceAccount, accountEmail);
    problems.check(`${at}.billingProject`, entry.billingProject, projectId);
    problems.check(`${at}.paused`, entry.paused, boolean);
  });
}
