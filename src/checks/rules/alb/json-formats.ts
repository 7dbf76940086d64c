// What the controller accepts in the annotations that hold JSON. A message names the field, since the text is long and may hold a secret.
import { choose, Flaw, ValueFormat } from './formats';
import { show } from '../../../common/problems';
import { Shape, Typed } from '../../../manifest/shapes/shape';
import * as json from '../../../model/fronts/alb-json';

type Action = Typed<typeof json.ACTION>;
type Condition = Typed<typeof json.CONDITIONS>[number];
type Transform = Typed<typeof json.TRANSFORMS>[number];
type MutualAuthentication = Typed<typeof json.MUTUAL_AUTHENTICATION>[number];

function jsonFormat<S extends Shape>(shape: S, flawOf?: (data: Typed<S>) => Flaw | undefined): ValueFormat {
  return (text) => {
    const { value, misfits } = json.readJson(text, shape);
    if (misfits.length === 0) return value && flawOf?.(value);
    const [{ path, problem, remedy }] = misfits;
    const field = [...path].reverse().find((step) => typeof step === 'string');
    return { problem: field ? `whose ${field} ${problem}` : `that ${problem}`, remedy };
  };
}

const lacking = (field: string): Flaw => ({ problem: `without ${field}`, remedy: 'add it' });
const both = (one: string, other: string): Flaw => ({ problem: `with both ${one} and ${other}`, remedy: 'keep one of them' });
const firstFlaw = <T>(items: readonly T[], flawOf: (item: T) => Flaw | undefined) => items.map(flawOf).find(Boolean);

function unknown(field: string, word: string | undefined, choices: readonly string[]): Flaw {
  return { problem: word ? `with the ${field} ${show(word)}` : `without ${field}`, remedy: choose(word, choices) };
}

function portFlaw(port: number | undefined): Flaw | undefined {
  if (port === undefined) return lacking('port');
  return port >= 1 && port <= 65535 ? undefined : { problem: `with the port ${port}`, remedy: 'use one from 1 to 65535' };
}

export const listenPorts: ValueFormat = (text) => {
  const { value = [], misfits } = json.readJson(text, json.LISTEN_PORTS);
  const listeners = value.flatMap((entry) => Object.entries(entry));
  const isLegal = listeners.every(([protocol, port]) => /^HTTPS?$/.test(protocol) && !portFlaw(port));
  if (isLegal && listeners.length > 0 && misfits.length === 0) return undefined;
  return { problem: show(text), remedy: 'write JSON such as [{"HTTP":80},{"HTTPS":443}]' };
};

export const action = jsonFormat(json.ACTION, (given) => {
  switch (given.type) {
    case 'fixed-response':
      return given.fixedResponseConfig?.statusCode ? undefined : lacking('fixedResponseConfig.statusCode');
    case 'redirect':
      return given.redirectConfig?.statusCode ? undefined : lacking('redirectConfig.statusCode');
    case 'forward':
      return forwardFlaw(given);
    default:
      return unknown('type', given.type, ['forward', 'redirect', 'fixed-response']);
  }
});

function forwardFlaw({ forwardConfig, targetGroupARN, targetGroupName }: Action): Flaw | undefined {
  const namesGroup = (targetGroupARN ?? targetGroupName) !== undefined;
  if (!forwardConfig) return namesGroup ? undefined : lacking('forwardConfig or targetGroupARN');
  if (namesGroup) return both('forwardConfig', 'a target group of its own');

  const { targetGroups = [] } = forwardConfig;
  return firstFlaw(targetGroups, (target) => {
    const isGroup = (target.targetGroupARN ?? target.targetGroupName) !== undefined;
    const isService = target.serviceName !== undefined;
    if (isGroup && isService) return both('serviceName', 'a target group in one target');
    if (!isGroup && !isService) return lacking('serviceName or targetGroupARN in a target');
    if (isService && target.servicePort === undefined) return lacking(`servicePort for ${target.serviceName}`);
    return targetGroups.length > 1 && target.weight === undefined ? lacking('a weight for each target') : undefined;
  });
}

const CONFIG_OF_FIELD = new Map<string | undefined, Exclude<keyof Condition, 'field'>>([
  ['host-header', 'hostHeaderConfig'],
  ['path-pattern', 'pathPatternConfig'],
  ['http-header', 'httpHeaderConfig'],
  ['http-request-method', 'httpRequestMethodConfig'],
  ['query-string', 'queryStringConfig'],
  ['source-ip', 'sourceIpConfig'],
]);

export const CONDITION_FIELDS = [...CONFIG_OF_FIELD.keys()] as string[];

function conditionFlaw(condition: Condition): Flaw | undefined {
  const name = CONFIG_OF_FIELD.get(condition.field);
  if (!name) return undefined;
  const { values = [], regexValues = [] }: { values?: readonly unknown[]; regexValues?: readonly string[] } = condition[name] ?? {};
  if (values.length === 0 && regexValues.length === 0) return lacking(`${name}.values`);
  if (values.length > 0 && regexValues.length > 0) return both(`${name}.values`, 'regexValues');
  const lacksValue = name === 'queryStringConfig' && condition.queryStringConfig?.values?.some(({ value }) => !value);
  return lacksValue ? lacking('a value in each entry of queryStringConfig.values') : undefined;
}

export const conditions = jsonFormat(json.CONDITIONS, (list) => firstFlaw(list, conditionFlaw));

function transformFlaw({ type, urlRewriteConfig, hostHeaderRewriteConfig }: Transform): Flaw | undefined {
  switch (type) {
    case 'url-rewrite':
      return urlRewriteConfig?.rewrites?.length ? undefined : lacking('urlRewriteConfig.rewrites');
    case 'host-header-rewrite':
      return hostHeaderRewriteConfig?.rewrites?.length ? undefined : lacking('hostHeaderRewriteConfig.rewrites');
    default:
      return unknown('type', type, ['url-rewrite', 'host-header-rewrite']);
  }
}

export const transforms = jsonFormat(json.TRANSFORMS, (list) => firstFlaw(list, transformFlaw));

function modeFlaw(entry: MutualAuthentication): Flaw | undefined {
  const { mode, trustStore, ignoreClientCertificateExpiry, advertiseTrustStoreCaNames: advertises } = entry;
  if (mode === 'verify') {
    if (!trustStore) return lacking('trustStore');
    const choices = ['on', 'off'];
    return choices.includes(advertises ?? 'off') ? undefined : unknown('advertiseTrustStoreCaNames', advertises, choices);
  }
  if (mode !== 'off' && mode !== 'passthrough') return unknown('mode', mode, ['off', 'passthrough', 'verify']);
  if (!trustStore && ignoreClientCertificateExpiry === undefined && advertises === undefined) return undefined;
  return { problem: `with settings that the mode ${mode} does not take`, remedy: 'give only port and mode, or use the mode verify' };
}

export const mutualAuthentication = jsonFormat(json.MUTUAL_AUTHENTICATION, (list) => {
  if (list.length === 0) return lacking('an entry');
  return firstFlaw(list, (entry) => portFlaw(entry.port) ?? modeFlaw(entry));
});

export const jwtValidation = jsonFormat(json.JWT_VALIDATION, ({ jwksEndpoint, issuer, additionalClaims = [] }) => {
  if (!jwksEndpoint) return lacking('jwksEndpoint');
  if (!issuer) return lacking('issuer');
  const areWhole = additionalClaims.every(({ format, name, values }) => format && name && values?.length);
  return areWhole ? undefined : lacking('format, name and values in each of its additionalClaims');
});

export const cognito = jsonFormat(json.COGNITO);
export const oidc = jsonFormat(json.OIDC);
