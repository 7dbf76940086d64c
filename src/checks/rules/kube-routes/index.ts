// The rules that only Gateways and routes of the Gateway API can break. Those in ../routes judge them too.
import { hostRoutedTwice, routeTakesEveryHost } from './claims';
import { gatewayCopiesTracking, gatewayNotDeployed, gatewaySingleReplica } from './deployed';
import { referenceNotGranted } from './grants';
import { gatewayListener } from './listeners';
import { gatewayAddress, gatewayPolicyUnbound } from './manual';
import { routeOrder } from './order';
import { gatewayApiRefuses } from './refused';
import { routeRewrite, routeTimeout, routeUnsupported, routeWithoutBackend } from './rules';
import { routeSkipsToken } from './token-skipped';
import { Rule } from '../../rule';

export const KUBE_ROUTE_RULES: readonly Rule[] = [
  gatewayApiRefuses,
  gatewayAddress,
  gatewayListener,
  gatewayPolicyUnbound,
  gatewayNotDeployed,
  gatewaySingleReplica,
  gatewayCopiesTracking,
  referenceNotGranted,
  routeUnsupported,
  routeWithoutBackend,
  routeRewrite,
  routeTimeout,
  routeOrder,
  hostRoutedTwice,
  routeTakesEveryHost,
  routeSkipsToken,
];
