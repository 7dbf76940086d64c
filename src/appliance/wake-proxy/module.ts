import { Duration } from 'aws-cdk-lib';
import * as ec2 from 'aws-cdk-lib/aws-ec2';
import * as elbv2 from 'aws-cdk-lib/aws-elasticloadbalancingv2';
import { HEALTH_PATH, ProxyConfig } from './contract';
import { checkProps, DEFAULT_HEALTH_PORT } from './module-checks';
import { WakeOn, WakeProxyModuleProps } from './module-props';
import { servicePlan } from './service';
import { wakeStatements } from './statements';
import { struct } from '../../common/formats';
import { Problems } from '../../common/problems';
import { BootPlan } from '../plan/boot-plan';
import { IApplianceModule, ModuleContext } from '../plan/module';
import { checkModuleSpelling } from '../plan/module-spelling';

/** Makes its appliance a TCP proxy that starts an instance when a client needs it, and stops it when it is idle. */
export class WakeProxyModule implements IApplianceModule {
  constructor(private readonly props: WakeProxyModuleProps) {}

  /** The health check for a listener in front of the proxy. It passes while the targets sleep, and wakes none. */
  public get healthCheck(): elbv2.HealthCheck {
    return {
      protocol: elbv2.Protocol.HTTP,
      port: String(this.props.healthPort ?? DEFAULT_HEALTH_PORT),
      path: HEALTH_PATH,
      interval: Duration.seconds(10),
      healthyThresholdCount: 2,
      unhealthyThresholdCount: 2,
    };
  }

  public bind(context: ModuleContext): BootPlan {
    checkModuleSpelling('WakeProxyModule', this.props, context);
    const { props } = this;
    const problems = new Problems('WakeProxyModule');
    if (problems.require('props', props, struct)) checkProps(props, problems);
    if (context.group && context.group.maxCapacity > 1) {
      problems.add(
        `the group's maxCapacity is ${context.group.maxCapacity}, but one proxy would stop an instance that another is using; set it to 1`,
      );
    }
    problems.throwIfAny();

    const routes = props.routes.map((route) => ({ ...route, targetPort: route.targetPort ?? route.listenPort }));
    const config: ProxyConfig = {
      address: '0.0.0.0',
      healthPort: props.healthPort ?? DEFAULT_HEALTH_PORT,
      maxConnections: props.maxConnections ?? 1000,
      wakeSeconds: props.wakeTimeout?.toSeconds() ?? 180,
      idleSeconds: props.stopAfter?.toSeconds() ?? 1200,
      routes: routes.map(({ listenPort, targetPort, target, wakeOn }) => ({
        listenPort,
        targetPort,
        tag: { key: target.roleTagKey, value: target.roleTagValue },
        wakeOn: wakeOn ?? WakeOn.FIRST_BYTE,
      })),
    };
    return {
      ...servicePlan(config, props.nodePath),
      policyStatements: wakeStatements(routes.map(({ target }) => target)),
      // The CDK writes a rule that is repeated only once.
      connectsTo: routes.map(({ target, targetPort }) => ({ peer: target, port: ec2.Port.tcp(targetPort), description: 'Wake proxy' })),
    };
  }
}
