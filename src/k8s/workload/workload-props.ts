import { HttpMethod } from '../entrypoint/route-props';
import { IMeshFoundation } from '../mesh-contract/mesh';

/** Properties for `MeshedWorkload`. */
export interface MeshedWorkloadProps {
  /** The mesh that the workload is in. */
  readonly mesh: IMeshFoundation;

  /**
   * The namespace of the workload.
   *
   * @default - that of the cdk8s chart
   */
  readonly namespace?: string;

  /**
   * The name of the Deployment, StatefulSet, CronJob or other workload. The policies are named after it.
   *
   * @default - the construct id
   */
  readonly name?: string;

  /**
   * Its kind, such as `CronJob`, where two workloads in the namespace have that name. It becomes part of the policies' names.
   *
   * @default - that of the only workload with that name
   */
  readonly kind?: string;
}

/** Which requests a workload may send to a Service. Both limits need a port that speaks HTTP or gRPC. */
export interface AllowToOptions {
  /**
   * The methods that it may use. Every gRPC call is a POST.
   *
   * @default - all
   */
  readonly methods?: HttpMethod[];

  /**
   * The paths that it may ask for, with those below them. They match whole segments. For gRPC, write `/package.Service`.
   *
   * @default - all
   */
  readonly pathPrefixes?: string[];
}
