import { Token } from 'aws-cdk-lib';
import { BootPlan, UnitStart } from './boot-plan';
import {
  absolutePath,
  downloadUrl,
  fileMode,
  fileOwner,
  having,
  isInMemory,
  parameterName,
  seconds,
  secretPath,
  sha256,
  stepName,
  unitName,
} from './formats';
import { localFile } from './local-file';
import { orToken } from '../../aws/core/props';
import { boolean, matching, nonBlank, oneOf, struct, text } from '../../common/formats';
import { Data } from '../../common/objects';
import { Format, Problems } from '../../common/problems';
import { refuseUnknown } from '../../common/slips';
import { structNamed } from '../../common/structs';
import { wildcardProblems } from '../rules';

const diskPath: Format = (value) =>
  absolutePath(value) ??
  (isInMemory(value) ? 'would be gone after a reboot; choose a path outside /run, or write it in an in-service step' : undefined);

const content: Format = (value) => text(value) ?? (value.includes('\0') ? 'holds a NUL character; make the file an asset' : undefined);

const script: Format = (value) =>
  nonBlank(value) ??
  content(value) ??
  (/^#!(?!.*\b(ba)?sh\b)/.test(value) ? 'is not Bash; put the program in files, and call it from the step' : undefined);

/** IAM would read "*", "?" and "${" as patterns. */
const objectKey: Format = (value) =>
  matching(/^[ -~]+$/, 'a key of printable ASCII')(value) ??
  (/[*?]|\$\{(?!Token\[)/.test(value) ? 'is not one exact key; leave out "*", "?" and "${"' : undefined);

const url: Format = (value) =>
  Token.isUnresolved(value) ? undefined : (downloadUrl(value) ?? matching(/^[!-~]+$/, 'ASCII; percent-encode it')(value));

/** What EC2 takes as the description of a rule. */
const ruleDescription: Format = orToken(
  matching(/^[\w .:/()#,@[\]+=&;{}!$*-]*$/, 'letters, digits, spaces and "._-:/()#,@[]+=&;{}!$*"', 255),
);

/** Folders that hold what root runs or reads. */
const SHARED_FOLDER = /^\/([^/]+|usr(\/local)?(\/[^/]+)?|var\/(lib|log|cache)|etc\/systemd(\/.*)?|.*\/keelson(\/.*)?)$/;

/** The members of a plan that hold entries. */
export type List = Exclude<keyof BootPlan, 'mountPoints'>;

type Formats = Record<string, Format>;

/** The members that each entry of a list must have, and those that it may have. */
type Shape = { readonly required: Formats; readonly optional: Formats };

const access = { mode: fileMode, owner: fileOwner };
const step: Shape = { required: { name: stepName, script }, optional: { timeout: seconds(1, 7200) } };
const connection: Shape = {
  required: { peer: having('connections', 'a construct with connections, or an ec2.Peer'), port: having('toRuleJson', 'an ec2.Port') },
  optional: { description: ruleDescription },
};

const SHAPES: Record<Exclude<List, 'policyStatements'>, Shape> = {
  files: { required: { path: diskPath, content }, optional: access },
  assets: { required: { path: diskPath, source: localFile }, optional: access },
  downloads: { required: { path: diskPath, url, sha256 }, optional: { ...access, extract: boolean } },
  setupSteps: step,
  parameters: { required: { path: secretPath, parameterName }, optional: { ...access, encryptionKey: having('keyArn', 'a KMS key') } },
  objects: { required: { path: secretPath, bucket: having('arnForObjects', 'an S3 bucket'), key: objectKey }, optional: access },
  inServiceSteps: step,
  units: { required: { name: unitName }, optional: { content, start: oneOf(UnitStart) } },
  readyChecks: step,
  afterReadySteps: step,
  ingress: connection,
  connectsTo: connection,
};

const LISTS = [...Object.keys(SHAPES), 'policyStatements'] as List[];
const PLAN = structNamed('appliance.BootPlan').members;
export const PLAN_MEMBERS: string[] = [...PLAN.keys()];

/** One usable entry of a plan, and how messages name it. */
export interface Entry {
  readonly list: keyof BootPlan;
  readonly origin: string;
  readonly value: Data;
}

/** Checks one share of a plan by itself, and returns the entries that have no problem. */
export function usableEntries(problems: Problems, origin: string, share: BootPlan): Entry[] {
  if (!problems.require(origin, share, struct)) return [];
  refuseUnknown(problems, origin, 'appliance.BootPlan', share);
  const mounts = problems.checkEach(`${origin}.mountPoints`, share.mountPoints, absolutePath) ? (share.mountPoints ?? []) : [];
  const entries = LISTS.filter((list) => problems.checkEach(`${origin}.${list}`, share[list], struct))
    .flatMap((list) => ((share[list] ?? []) as Data[]).map((value, index) => ({ list, origin: `${origin}.${list}[${index}]`, value })))
    .filter((entry) => {
      const before = problems.list().length;
      checkEntry(problems, entry);
      return problems.list().length === before;
    });
  return [...entries, ...mounts.map((folder): Entry => ({ list: 'mountPoints', origin, value: { folder } }))];
}

function checkEntry(problems: Problems, { list, origin, value }: Entry & { list: List }): void {
  if (list === 'policyStatements') return checkStatement(problems, origin, value);
  // Before the formats, whose messages quote the value.
  if (/^\w+:\/\/[^/]*@/.test(value.url)) {
    return problems.add(`${origin}.url holds credentials, which the template would show; use an object`);
  }

  const { required, optional } = SHAPES[list];
  for (const [member, format] of Object.entries(required)) problems.require(`${origin}.${member}`, value[member], format);
  for (const [member, format] of Object.entries(optional)) problems.check(`${origin}.${member}`, value[member], format);
  refuseUnknown(problems, origin, PLAN.get(list)!.struct, value);
  if (value.extract) problems.ignored({ [`${origin}.mode`]: value.mode }, 'an archive has its own modes');
  if (value.extract && value.owner && SHARED_FOLDER.test(value.path)) {
    problems.add(`${origin}.owner would be given all of ${value.path}; unpack into a folder of its own, such as /opt/app`);
  }
  if (list === 'units') checkUnit(problems, origin, value);
}

function checkStatement(problems: Problems, origin: string, statement: Data): void {
  if (!problems.check(origin, statement, having('toStatementJson', 'an iam.PolicyStatement'))) return;
  const { effect: Effect, actions: Action, notActions: NotAction } = statement;
  for (const problem of wildcardProblems({ Effect, Action, NotAction })) problems.add(`${origin} ${problem}`);
}

function checkUnit(problems: Problems, where: string, { name, content: unit, start }: Data): void {
  if (start === UnitStart.MANUAL) {
    if (unit == null) problems.add(`${where} would be ignored because it has no content and is never started`);
  } else if (/@\.\w+$/.test(name)) {
    problems.add(
      `${where}.name ${JSON.stringify(name)} is a template, which cannot be started; set start to MANUAL, and list an instance of it`,
    );
  }
  if (typeof unit === 'string' && !/^\s*\[[A-Z][\w-]*\]\s*$/m.test(unit)) {
    problems.add(`${where}.content has no section such as [Service]; give the whole unit file`);
  }
}
