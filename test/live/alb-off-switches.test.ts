import { Duration } from 'cdk8s';
import { albSettingsStay } from '../../src/analysis/diff/alb-settings-stay';
import { Change } from '../../src/analysis/diff/change';
import * as k8s from '../../src/k8s';
import { readInput } from '../../src/sources/input';
import { meshedApp, synth } from '../helpers';
import { describeLive, useScratch } from '../lab';
import { ALB_CONTROLLER, withDeployingController } from '../lab/alb';

const ALB = 'alb.ingress.kubernetes.io/';
const TIMEOUT_MS = 15 * 60_000;

const sticky = (isOn: boolean) => ({ [`${ALB}target-group-attributes`]: `stickiness.enabled=${isOn}` });

const OFF_BY_PROPS: k8s.AlbOptions = {
  wafAclArn: 'none',
  accessLogs: { bucketName: 'logs', enabled: false },
  idleTimeout: Duration.seconds(60),
  annotations: sticky(false),
};

const offByAnnotations = (webAcl: string): k8s.AlbOptions => ({
  annotations: {
    [ALB + webAcl]: 'none',
    [`${ALB}load-balancer-attributes`]: 'access_logs.s3.enabled=false,idle_timeout.timeout_seconds=60',
    ...sticky(false),
  },
});

function groupOf(...members: k8s.AlbOptions[]) {
  const { app, entrypoint } = meshedApp();
  members.forEach((alb, index) => entrypoint(`e${index}`, { alb }));
  return { ingresses: synth(app).all('Ingress'), snapshot: readInput([app.outdir], {}).snapshot };
}

describeLive('a group of two entrypoints under the real load balancer controller', ALB_CONTROLLER, () => {
  const scratch = useScratch();

  test(
    'keeps what is removed, as diff says, and loses what is switched off',
    () =>
      withDeployingController(scratch(), async ({ webAclArn, deploy }) => {
        const arns = new Set<string>();
        const stateAfter = async ({ ingresses }: ReturnType<typeof groupOf>) => {
          const deployed = await deploy(ingresses);
          arns.add(deployed.arn);
          return {
            webAcl: deployed.webAclArn,
            logs: deployed.attributes['access_logs.s3.enabled'],
            idle: deployed.attributes['idle_timeout.timeout_seconds'],
            stickyGroups: deployed.targetAttributes.filter((attributes) => attributes['stickiness.enabled'] === 'true').length,
          };
        };
        const ON = { webAcl: webAclArn, logs: 'true', idle: '600', stickyGroups: 1 };
        const OFF = { webAcl: undefined, logs: 'false', idle: '60', stickyGroups: 0 };

        const everything = { accessLogs: { bucketName: 'logs' }, idleTimeout: Duration.minutes(10), annotations: sticky(true) };
        const on = groupOf({ wafAclArn: webAclArn, ...everything }, { wafAclArn: webAclArn });
        const removed = groupOf({}, {});
        expect(await stateAfter(on)).toEqual(ON);
        expect(await stateAfter(removed)).toEqual(ON);
        expect(albSettingsStay(new Change(on.snapshot, removed.snapshot)).map(({ outcome }) => outcome.split(' ')[1])).toEqual([
          'wafv2-acl-arn',
          'access_logs.s3.enabled',
          'idle_timeout.timeout_seconds',
          'stickiness.enabled',
        ]);

        for (const alb of [OFF_BY_PROPS, offByAnnotations('wafv2-acl-arn'), offByAnnotations('wafv2-acl-name')]) {
          const off = groupOf(alb, {});
          expect(await stateAfter(on)).toEqual(ON);
          expect(await stateAfter(off)).toEqual(OFF);
          expect(albSettingsStay(new Change(on.snapshot, off.snapshot))).toEqual([]);
        }
        expect(await stateAfter(removed)).toEqual(OFF);
        expect(arns.size).toBe(1);
      }),
    TIMEOUT_MS,
  );
});
