import fc from 'fast-check';
import { errorsOf, NEEDS, useSecretLab } from './fixture';
import { describeLive, Manifest } from '../../lab';
import { LabStack } from '../../lab/aws';

type Data = Record<string, string>;

const KINDS = ['Deployment', 'StatefulSet'];
const rollout = { deployments: ['api'], statefulSets: ['api'] };

describeLive('any sequence of mishaps', NEEDS, () => {
  const lab = useSecretLab();

  /** A stack that syncs the Secret. */
  interface Owner {
    readonly stack: LabStack;
    readonly isRenaming: boolean;
    hasLostRow?: boolean;
  }

  const moveCurrent = (RemoveFromVersionId: string, MoveToVersionId?: string) =>
    lab.aws.moto.call('secretsmanager', 'UpdateSecretVersionStage', {
      SecretId: lab.source,
      VersionStage: 'AWSCURRENT',
      RemoveFromVersionId,
      MoveToVersionId,
    });

  /** What the test knows without asking the handler. */
  class World {
    /** From the earliest. The last is the one that should write. */
    owners: Owner[] = [];
    /** The versions that were current, with today's last. */
    versions: { id: string; value: Data }[] = [];
    backup?: Manifest;
    /** Set if the backup has the claim of a deleted resource, and once that claim may be on the Secret. */
    isBackupHaunted = false;
    isHaunted = false;
    mayRoll = true;
    /** Whether every owner has seen the Secret since anything but its source changed. */
    isSettled = true;
    /** The data that each workload's pods started with. There is none while they wait for the Secret. */
    pods: (Data | undefined)[] = [];
    rolls = [0, 0];

    get wanted(): Data {
      const { value } = this.versions.at(-1)!;
      return this.owners.at(-1)!.isRenaming ? { NEW: value.password } : value;
    }

    /** Pods that were rolled, or were waiting, start with what the Secret holds now. */
    async startPods() {
      const [data, ...rolls] = await Promise.all([lab.data(), ...KINDS.map((kind) => lab.rolls(kind))]);
      // No owner can know of a value that came and went between its syncs, so pods that may have one restart.
      if (!data && !this.isSettled) this.pods = [];
      this.pods = rolls.map((count, index) => (count === this.rolls[index] ? (this.pods[index] ?? data) : data));
      this.rolls = rolls;
    }

    /** All the pods restart, and so start with whatever has been put in the Secret. */
    disturb() {
      this.pods = [];
      this.isSettled = false;
    }

    async allowRolls(mayRoll: boolean) {
      if (mayRoll !== this.mayRoll) await lab.applySyncRole(mayRoll ? rollout : { deployments: rollout.deployments });
      this.mayRoll = mayRoll;
    }

    async addOwner(isRenaming: boolean) {
      await this.allowRolls(true);
      // A resource that makes the Secret for the first time takes it that no pod runs without it.
      if (!(await lab.secret())) this.disturb();
      const stack = lab.aws.stack();
      await stack.deploy(lab.synced({ rollout, keyMapping: isRenaming ? { password: 'NEW' } : undefined }));
      this.owners.push({ stack, isRenaming });
      this.isSettled = false;
    }

    /** Each has a key of its own, which the next revokes, and a number that a double would round. */
    async newValue() {
      const serial = this.versions.length;
      const nested = `{"id":900719925474099${serial}3}`;
      // After a revert, moto would leave the label on the old version too.
      if (serial > 0) await moveCurrent(this.versions.at(-1)!.id);
      const event = await lab.change(`{"password":"p${serial}","token${serial}":"t","nested":${nested}}`);
      this.versions.push({ id: event.detail.versionId, value: { password: `p${serial}`, [`token${serial}`]: 't', nested } });
      return event;
    }

    async remove(owner: Owner) {
      await this.allowRolls(true);
      await owner.stack.destroy();
      this.owners = this.owners.filter((other) => other !== owner);
      this.isBackupHaunted = true;
      this.isSettled = false;
    }

    async resync(owners: Owner[]) {
      const failures = [];
      for (const { stack } of owners) {
        failures.push(...errorsOf(await stack.tick()).filter(Boolean));
        await this.startPods();
      }
      if (failures.length > 0) return failures;
      expect({ secret: await lab.data(), pods: this.pods }).toEqual({ secret: this.wanted, pods: [this.wanted, this.wanted] });
      this.isSettled = true;
      return failures;
    }
  }

  const STEPS = {
    rotate: async (world: World) => lab.aws.putEvent(await world.newValue()),
    rotateUnannounced: (world: World) => world.newValue(),
    async revert(world: World) {
      if (world.versions.length < 2) return;
      const [previous, current] = world.versions.slice(-2);
      await moveCurrent(current.id, previous.id);
      world.versions.push(previous);
    },
    async backUp(world: World) {
      if (!(await lab.secret())) return;
      world.backup = await lab.backUp();
      world.isBackupHaunted = world.isHaunted;
    },
    async restore(world: World) {
      await lab.restore(world.backup!);
      world.isHaunted = world.isBackupHaunted;
      world.disturb();
    },
    async edit(world: World) {
      const [key] = Object.keys((await lab.data()) ?? {});
      if (!key) return;
      await lab.edit(lab.ref(), { stringData: { [key]: 'edited' } });
      world.disturb();
    },
    async deleteSecret() {
      if (await lab.secret()) await lab.api.delete(lab.ref());
    },
    takeOver: async (world: World) => world.owners.length < 2 && world.addOwner(false),
    takeOverRenaming: async (world: World) => world.owners.length < 2 && world.addOwner(true),
    removeNewOwner: async (world: World) => world.owners.length > 1 && world.remove(world.owners[1]),
    removeOldOwner: async (world: World) => world.owners.length > 1 && world.remove(world.owners[0]),
    async loseRow(world: World) {
      const owner = world.owners.at(-1)!;
      await lab.loseRow(owner.stack);
      owner.hasLostRow = true;
      // An unfinished rollout is lost with the row.
      world.disturb();
    },
    forbidHalfTheRollout: (world: World) => world.allowRolls(false),
    allowRollout: (world: World) => world.allowRolls(true),
    resync: (world: World) => world.resync(world.owners),
    resyncNewestFirst: (world: World) => world.resync([...world.owners].reverse()),
    resyncNewestOnly: (world: World) => world.owners.at(-1)!.stack.tick(),
  };
  type Step = keyof typeof STEPS;

  async function play(steps: Step[]) {
    lab.namespace = await lab.addNamespace();
    lab.source = await lab.addSource();
    const world = new World();
    await Promise.all([...KINDS.map((kind) => lab.api.apply(lab.workload(kind))), lab.applySyncRole(rollout), world.newValue()]);
    await world.addOwner(false);
    for (const step of ['backUp', 'resync', ...steps] as Step[]) {
      await STEPS[step](world);
      await world.startPods();
    }

    // A handler that always failed would meet the invariant, so it must also succeed when no cause is left.
    await world.allowRolls(true);
    const failures = await world.resync([...world.owners].reverse());
    if (!world.isHaunted && !world.owners.some(({ hasLostRow }) => hasLostRow)) expect(failures).toEqual([]);
  }

  const KNOWN: Step[][] = [
    ['takeOver', 'resync', 'deleteSecret', 'resyncNewestFirst', 'removeNewOwner', 'rotate', 'resync', 'restore'],
    ['takeOverRenaming', 'resync', 'deleteSecret', 'resyncNewestOnly', 'removeNewOwner', 'resync', 'rotate', 'loseRow', 'rotate'],
    ['restore', 'resync', 'rotate', 'resync', 'restore', 'resync', 'takeOver', 'backUp', 'removeNewOwner', 'restore', 'rotate'],
    ['forbidHalfTheRollout', 'rotate', 'allowRollout', 'revert', 'resync', 'forbidHalfTheRollout', 'rotate', 'deleteSecret', 'revert'],
  ];

  test('leaves, after a resync, the Secret and its pods with the value of the source, or a failure counted', async () => {
    const step = fc.constantFrom(...(Object.keys(STEPS) as Step[]));
    await fc.assert(fc.asyncProperty(fc.array(step, { minLength: 12, maxLength: 20 }), play), {
      seed: 20,
      numRuns: KNOWN.length + 3,
      unbiased: true,
      examples: KNOWN.map((steps): [Step[]] => [steps]),
      // Shrinking would replay each sequence dozens of times.
      endOnFailure: true,
    });
  }, 400_000);
});
