import { Duration } from 'aws-cdk-lib';
import * as kms from 'aws-cdk-lib/aws-kms';
import { binaryDownload, checkBinary, CLOUDFLARED_UNIT, kmsKey, ReleasedProgram } from './parts';
import { PinnedBinary } from './pinned-binary';
import { integer } from '../../common/formats';
import { Problems } from '../../common/problems';
import { BootPlan, UnitStart } from '../plan/boot-plan';
import { parameterName, seconds } from '../plan/formats';
import { IApplianceModule, ModuleContext } from '../plan/module';
import { checkModuleSpelling } from '../plan/module-spelling';
import { unitFile } from '../plan/unit-file';

/** Properties for `CloudflareTunnelModule`. */
export interface CloudflareTunnelModuleProps {
  /** The release of cloudflared, 2025.4.0 or later. */
  readonly cloudflared: PinnedBinary;

  /** The SSM parameter that holds the token of a tunnel whose routes are managed at Cloudflare. */
  readonly tokenParameterName: string;

  /**
   * The key of that SecureString.
   *
   * @default - the key that AWS manages
   */
  readonly encryptionKey?: kms.IKey;

  /**
   * The loopback port of cloudflared's `/ready` and `/metrics`.
   *
   * @default 20241
   */
  readonly metricsPort?: number;

  /**
   * How long the tunnel may take to connect before the boot fails.
   *
   * @default Duration.minutes(2)
   */
  readonly connectTimeout?: Duration;
}

// 2025.4.0 brought --token-file.
const CLOUDFLARED: ReleasedProgram = {
  name: 'cloudflared',
  repository: 'cloudflare/cloudflared',
  tagPrefix: '',
  oldestVersion: '2025.4.0',
};
const TOKEN = '/run/keelson/cloudflared-token';

/** A connector of a Cloudflare tunnel, which starts once the instance is ready to serve. */
export class CloudflareTunnelModule implements IApplianceModule {
  constructor(private readonly props: CloudflareTunnelModuleProps) {}

  public bind(context: ModuleContext): BootPlan {
    checkModuleSpelling('CloudflareTunnelModule', this.props, context);
    const { architecture } = context;
    const { cloudflared, tokenParameterName, encryptionKey, metricsPort, connectTimeout } = this.props;
    const problems = new Problems('CloudflareTunnelModule');
    checkBinary(problems, CLOUDFLARED, cloudflared);
    problems.require('tokenParameterName', tokenParameterName, parameterName);
    problems.check('encryptionKey', encryptionKey, kmsKey);
    problems.check('metricsPort', metricsPort, integer(1024, 65535));
    problems.check('connectTimeout', connectTimeout, seconds(1, 3600));
    problems.throwIfAny();

    const binary = binaryDownload(CLOUDFLARED, cloudflared, architecture);
    const metrics = `127.0.0.1:${metricsPort ?? 20241}`;
    return {
      downloads: [binary],
      parameters: [{ path: TOKEN, parameterName: tokenParameterName, encryptionKey }],
      // Cloudflare sends requests to a connector as soon as it connects, so it starts after the ready checks and not with the
      // other units. The target is there to be stopped with them, and takes the connector along.
      units: [
        { name: 'keelson-tunnel.target', content: unitFile({ Unit: { Description: 'Cloudflare tunnel' } }) },
        {
          name: CLOUDFLARED_UNIT,
          start: UnitStart.MANUAL,
          content: unitFile({
            Unit: { PartOf: 'keelson-tunnel.target', After: 'keelson-tunnel.target network-online.target' },
            Service: {
              DynamicUser: 'yes',
              LoadCredential: `token:${TOKEN}`,
              ExecStart: `${binary.path} tunnel --no-autoupdate --metrics ${metrics} run --token-file \${CREDENTIALS_DIRECTORY}/token`,
              Restart: 'always',
              RestartSec: 5,
            },
          }),
        },
      ],
      afterReadySteps: [
        {
          name: 'connect-tunnel',
          script: `systemctl start ${CLOUDFLARED_UNIT}\nuntil curl -fsm 5 --noproxy '*' http://${metrics}/ready; do sleep 1; done`,
          timeout: connectTimeout ?? Duration.minutes(2),
        },
      ],
    };
  }
}
