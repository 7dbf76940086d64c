import { createHash } from 'crypto';
import * as fs from 'fs';
import * as path from 'path';
import { Stack } from 'aws-cdk-lib';
import { entry, holdTo } from './record';
import { BuilderStack } from '../../examples/builder/builder';
import { BuildsStack } from '../../examples/builds/builds';
import { PRODUCTION } from '../../examples/environment';
import { addShopStacks } from '../../examples/shop/stacks';
import { addStacks, newApp } from '../../examples/stacks/app';
import { addRoles } from '../../examples/worker/roles';
import { scratch } from '../helpers';

const app = newApp(scratch());
addStacks(app);
addShopStacks(app);
new BuildsStack(app, 'Builds', PRODUCTION);
new BuilderStack(app, 'Builder', PRODUCTION);
addRoles(new Stack(app, 'WorkerRoles', { env: { account: PRODUCTION.account, region: PRODUCTION.region } }));
const { stacks, directory } = app.synth();

/** Names, a custom resource's provider, which CloudFormation refuses to change, and whatever would overwrite a secret's value. */
const STORED = /Name$|^(Namespace|ServiceAccount|ServiceToken|Path|SecretString|GenerateSecretString)$/;

function describeResource([id, { Type, Properties = {}, DeletionPolicy, UpdateReplacePolicy }]: [string, any]): string {
  const stored = Object.entries(Properties).filter(([key]) => STORED.test(key));
  const details = [...stored, ...Object.entries({ DeletionPolicy, UpdateReplacePolicy })].filter(([, value]) => value !== undefined);
  return entry(`${id}: ${Type}`, details.map(([key, value]) => `${key} = ${JSON.stringify(value)}`).sort());
}

/** The text of user data, with each value that CloudFormation supplies in double braces. */
function textOf(value: any): string {
  if (typeof value === 'string') return value;
  if (value['Fn::Base64']) return textOf(value['Fn::Base64']);
  if (value['Fn::Join']) return value['Fn::Join'][1].map(textOf).join(value['Fn::Join'][0]);
  return `{{${value.Ref ?? value['Fn::GetAtt']?.join('.') ?? JSON.stringify(value)}}}`;
}

const userData = stacks.flatMap(({ stackName, template }) =>
  Object.entries<any>(template.Resources).flatMap(([id, { Properties }]) => {
    const data = Properties?.UserData ?? Properties?.LaunchTemplateData?.UserData;
    return data ? [{ name: `${stackName}.${id}`, text: textOf(data) }] : [];
  }),
);

test.each(stacks)('the stack $stackName keeps its logical ids and physical names', ({ stackName, template }) => {
  holdTo(path.join(__dirname, 'stacks', `${stackName}.txt`), [
    ...Object.entries(template.Resources).map(describeResource),
    ...Object.keys(template.Parameters ?? {}).map((id) => entry(`${id}: parameter`)),
    ...Object.entries<any>(template.Outputs ?? {}).map(([id, { Export }]) =>
      entry(`${id}: output`, Export && [`Export = ${JSON.stringify(Export.Name)}`]),
    ),
  ]);
});

const assets = fs
  .readdirSync(directory, { withFileTypes: true })
  .filter((file) => file.isFile() && file.name.startsWith('asset.'))
  .map(({ name }) => ({ name, content: fs.readFileSync(path.join(directory, name)) }));

/** Hides the key and the checksum of each asset. A text that became an asset only for its size is appended, and so is pinned too. */
function withoutAssetHashes(script: string): string {
  const used = assets
    .map((asset) => ({ ...asset, key: asset.name.split('.')[1] }))
    .filter(({ key }) => script.includes(key))
    .sort((one, other) => script.indexOf(one.key) - script.indexOf(other.key));
  return used.reduce((text, { name, key, content }, index) => {
    const mask = `{{asset ${index + 1}}}`;
    const masked = text.replaceAll(key, mask).replaceAll(createHash('sha256').update(content).digest('hex'), mask);
    return name.endsWith('.txt') ? `${masked}\n${mask} is:\n${content}` : masked;
  }, script);
}

test.each(userData)('$name keeps its user data', ({ name, text }) => {
  holdTo(path.join(__dirname, 'user-data', `${name}.txt`), withoutAssetHashes(text));
});

test('every recorded stack and user data is still there', () => {
  const recorded = (folder: string) => fs.readdirSync(path.join(__dirname, folder)).map((file) => path.basename(file, '.txt'));
  expect(recorded('stacks').sort()).toEqual(stacks.map(({ stackName }) => stackName).sort());
  expect(recorded('user-data').sort()).toEqual(userData.map(({ name }) => name).sort());
});
