import { HardenedHelmReleaseProps, RegistryIdentity } from './release-props';
import { boolean, integer, matching, nonBlank, oneOf, struct } from '../../common/formats';
import { dataKey, dnsSubdomain } from '../../common/names';
import { isForeignObject, isPlainObject } from '../../common/objects';
import { Format, Problems, show } from '../../common/problems';
import { repositoryPath } from '../../common/repository-path';
import { exactVersion } from '../../common/versions';
import { seconds } from '../core/formats';
import { isLazy } from '../core/resolve';
import { Stage } from '../core/staging';
import { notAChart } from '../gitops/rendered/chart-source';

const chartName: Format = matching(/^[A-Za-z0-9][\w.-]*$/, 'a chart name; give the bare name, and its location in repository');

/** Checks the address of a chart repository without ever repeating a login that is written into it. */
export function checkRepository(problems: Problems, repository: unknown): void {
  if (typeof repository === 'string' && /[@?]/.test(repository)) {
    problems.add(
      'repository has a login or a query in it, which would be committed to Git; put the login in a Secret and set credentialsSecretName',
    );
  } else {
    problems.require('repository', repository, matching(/^(https|oci):\/\/[\w.-]+(:\d+)?(\/[^\s#]*)?$/, 'an https:// or oci:// address'));
  }
}

/** Helm values must be JSON data, apart from what cdk8s resolves. */
export function checkValues(problems: Problems, prop: string, values: unknown): boolean {
  if (values == null) return true;
  if (!isPlainObject(values)) {
    problems.add(`${prop} is not a map; parse YAML text before passing it`);
    return false;
  }
  const faults = [...faultsIn(values, prop, [])];
  faults.forEach((fault) => problems.add(fault));
  return faults.length === 0;
}

function* faultsIn(value: unknown, at: string, parents: readonly unknown[]): Iterable<string> {
  if (parents.includes(value)) {
    yield `${at} contains itself; values must be a tree`;
  } else if (Array.isArray(value)) {
    for (const [index, element] of value.entries()) {
      if (element === undefined) yield `${at}[${index}] is undefined; filter it out of the list`;
      else yield* faultsIn(element, `${at}[${index}]`, [...parents, value]);
    }
  } else if (isForeignObject(value)) {
    yield `${at} is an object whose fields jsii does not pass on; convert it to a map, a string or a number`;
  } else if (isPlainObject(value)) {
    if (!isLazy(value)) for (const [key, inner] of Object.entries(value)) yield* faultsIn(inner, `${at}.${key}`, [...parents, value]);
  } else if (!(value == null || isLazy(value) || typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value))) {
    yield `${at} is ${typeof value === 'number' ? show(value) : `a ${(value as object).constructor.name}`}, which YAML cannot hold; convert it to a string or a number`;
  }
}

function checkChart(problems: Problems, props: HardenedHelmReleaseProps): void {
  const { chart, version, repository, chartPath, localCopy, credentialsSecretName } = props;
  if (chartPath == null) {
    problems.require('chart', chart, chartName);
    problems.require('version', version, exactVersion);
    checkRepository(problems, repository);
  } else {
    problems.check('chartPath', chartPath, repositoryPath);
    problems.ignored({ chart, version, repository, credentialsSecretName }, 'chartPath is set');
  }
  problems.check('localCopy', localCopy, (value) => nonBlank(value) ?? notAChart(value));
  if (props.renderForChecks === false) problems.ignored({ localCopy }, 'renderForChecks is false');
}

/** Checks everything but the name, the namespace and the values. */
export function checkReleaseOptions(problems: Problems, props: HardenedHelmReleaseProps): void {
  checkChart(problems, props);
  problems.check('credentialsSecretName', props.credentialsSecretName, dnsSubdomain);
  problems.check('registryIdentity', props.registryIdentity, oneOf(RegistryIdentity));
  if (props.registryIdentity) problems.ignored({ credentialsSecretName: props.credentialsSecretName }, 'registryIdentity is set');
  if (!String(props.repository).startsWith('oci://')) {
    problems.ignored({ registryIdentity: props.registryIdentity }, 'repository is not an oci:// address');
  }
  problems.check('waitTimeout', props.waitTimeout, seconds(1, 24 * 3600));
  problems.check('retries', props.retries, integer(0));
  problems.check('stage', props.stage, oneOf(Stage));
  for (const flag of ['daemonSet', 'excludeFargate', 'driftDetection', 'skipSchemaValidation', 'renderForChecks'] as const) {
    problems.check(flag, props[flag], boolean);
  }

  if (!props.daemonSet) {
    problems.ignored({ excludeFargate: props.excludeFargate, affinityPaths: props.affinityPaths }, 'daemonSet is not true');
  } else if (props.excludeFargate === false) {
    problems.ignored({ affinityPaths: props.affinityPaths }, 'excludeFargate is false');
  } else if (props.affinityPaths?.length === 0) {
    problems.add('affinityPaths is empty, so nothing would be kept off Fargate; name a path, or set excludeFargate to false');
  }

  if (problems.checkEach('valuesFrom', props.valuesFrom, struct)) {
    props.valuesFrom?.forEach(({ secretName, key, targetPath, optional }, index) => {
      problems.require(`valuesFrom[${index}].secretName`, secretName, dnsSubdomain);
      problems.check(`valuesFrom[${index}].key`, key, dataKey);
      problems.check(
        `valuesFrom[${index}].targetPath`,
        targetPath,
        matching(/^([\w\-.\\/]|\[\d{1,5}\])+$/, 'a path such as auth.password or hosts[0]', 250),
      );
      problems.check(`valuesFrom[${index}].optional`, optional, boolean);
    });
  }

  if (props.driftDetection === false) problems.ignored({ ignoreDrift: props.ignoreDrift }, 'driftDetection is false');
  if (problems.checkEach('ignoreDrift', props.ignoreDrift, struct)) {
    props.ignoreDrift?.forEach(({ kind, name, paths }, index) => {
      problems.require(`ignoreDrift[${index}].kind`, kind, matching(/^[A-Z][A-Za-z0-9]*$/, 'a kind such as Deployment'));
      problems.check(`ignoreDrift[${index}].name`, name, matching(/^[\w.:-]+$/, 'the exact name of an object'));
      if (!paths?.length) problems.add(`ignoreDrift[${index}].paths is empty; list the fields, such as /spec/replicas`);
      problems.checkEach(`ignoreDrift[${index}].paths`, paths, matching(/^\//, 'a JSON pointer such as /spec/replicas'));
    });
  }
}
