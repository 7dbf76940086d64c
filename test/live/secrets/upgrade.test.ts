import { execFileSync, spawnSync } from 'child_process';
import * as fs from 'fs';
import * as path from 'path';
import { CANARY, errorsOf, NEEDS, useSecretLab } from './fixture';
import { PACKAGE_ROOT } from '../../../src/aws/core/bundled-function';
import { describeLive, useScratch } from '../../lab';
import { LabStack, synthesize } from '../../lab/aws';

const RELEASE = 'b4aef39';
const hasRelease = spawnSync('git', ['cat-file', '-e', `${RELEASE}^{commit}`], { cwd: PACKAGE_ROOT }).status === 0;

function upgradeSuite() {
  const lab = useSecretLab();
  const scratch = useScratch();
  const rollout = { deployments: ['api'] };
  let folder: string;
  const bundle = () => path.join(folder, 'bundle');

  beforeAll(() => {
    folder = scratch();
    const sources = execFileSync('git', ['archive', RELEASE, 'src/aws', 'src/common'], { cwd: PACKAGE_ROOT, maxBuffer: 2 ** 26 });
    execFileSync('tar', ['-x', '-C', folder], { input: sources });
    const modules = path.join(PACKAGE_ROOT, 'node_modules');
    fs.symlinkSync(modules, path.join(folder, 'node_modules'));
    const options = ['--bundle', '--platform=node', '--keep-names', '--main-fields=module,main', '--log-level=error'];
    execFileSync(path.join(modules, '.bin', 'esbuild'), ['src/aws/secrets/handler/index.ts', ...options, `--outdir=${bundle()}`], {
      cwd: folder,
    });
  });

  beforeEach(async () => {
    await lab.api.apply(lab.workload());
    await lab.applySyncRole(rollout);
  });

  /** Today's template, with the release's handler in it. */
  async function deployReleased(props: object = {}): Promise<LabStack> {
    const stack = lab.aws.stack();
    const template = synthesize(stack.name, lab.synced({ rollout, ...props }));
    const handler = Object.values(template.Resources!).find(({ Type }) => Type === 'AWS::Lambda::Function')!;
    handler.Metadata['aws:asset:path'] = bundle();
    await stack.deploy(template);
    expect((await lab.secret())!.metadata.annotations).not.toHaveProperty(['keelson/keys']);
    return stack;
  }

  const upgrade = (stack: LabStack, props: object = {}) => stack.deploy(lab.synced({ rollout, ...props }));

  test('changes no data and rolls nothing, and the Secret then follows its source and goes with its stack', async () => {
    await lab.change(`{"password": ${JSON.stringify(CANARY)}, "revoked": 1.10, "nested": {"b": [1, 2.5], "1": "\\u00e9"}}`);
    const stack = await deployReleased();
    await lab.edit(lab.ref(), { stringData: { theirs: 'kept' } });
    const { data, metadata } = (await lab.secret())!;
    await upgrade(stack);
    expect(errorsOf(await stack.tick())).toEqual([undefined]);
    expect(await stack.tick()).toMatchObject([{ logs: '' }]);
    const after = (await lab.secret())!;
    expect([after.data, await lab.rolls()]).toEqual([data, 0]);
    expect(after.metadata).toMatchObject({ uid: metadata.uid, annotations: metadata.annotations });

    await lab.rotate({ password: 'two' });
    expect([await lab.data(), await lab.rolls()]).toEqual([{ password: 'two', theirs: 'kept' }, 1]);
    await stack.destroy();
    expect(await lab.secret()).toBeUndefined();
  });

  test('makes a deleted Secret again without a rollout', async () => {
    const stack = await upgrade(await deployReleased());
    await lab.api.delete(lab.ref());
    await stack.tick();
    expect([await lab.data(), await lab.rolls()]).toEqual([{ password: CANARY }, 0]);
  });

  test('corrects a rounded number, and rolls for that', async () => {
    await lab.change('{"ids":[9007199254740993]}');
    const stack = await deployReleased();
    expect(await lab.data()).toEqual({ ids: '[9007199254740992]' });
    await (await upgrade(stack)).tick();
    expect([await lab.data(), await lab.rolls()]).toEqual([{ ids: '[9007199254740993]' }, 1]);
  });

  test("drops a revoked key from the release's backup", async () => {
    await lab.change({ password: 'one', revoked: 'x' });
    const stack = await deployReleased();
    const backup = await lab.backUp();
    await lab.rotate({ password: 'one' });
    await upgrade(stack);
    await lab.restore(backup);
    await stack.tick();
    expect(await lab.data()).toEqual({ password: 'one' });
  });

  test("keeps the other keys in the release's backup of an adopted Secret", async () => {
    await lab.api.create({ ...lab.ref(), stringData: { theirs: 'kept' } });
    const stack = await deployReleased({ adoptExisting: true });
    await lab.restore(await lab.backUp());
    await (await upgrade(stack, { adoptExisting: true })).tick();
    expect(await lab.data()).toEqual({ password: CANARY, theirs: 'kept' });
  });

  test('of the old owner alone leaves the Secret to the new one, and resumes where the release was stuck', async () => {
    const old = await deployReleased();
    const next = await deployReleased({ keyMapping: { password: 'NEW' } });
    await old.tick();
    await lab.api.delete(lab.ref());
    await next.tick();
    const rolls = await lab.rolls();
    await upgrade(old);
    expect(errorsOf([...(await old.tick()), ...(await next.tick())])).toEqual([undefined, undefined]);
    expect([await lab.data(), await lab.rolls()]).toEqual([{ NEW: CANARY }, rolls]);
    await next.destroy();
    await old.tick();
    expect(await lab.data()).toEqual({ password: CANARY });
  });
}

if (hasRelease) describeLive(`an upgrade from ${RELEASE}`, NEEDS, upgradeSuite);
else test.skip(`an upgrade from ${RELEASE} (this checkout lacks that commit; fetch the whole history)`, () => {});
