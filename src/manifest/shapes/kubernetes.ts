import { NetworkPolicyEgressRule, NetworkPolicyIngressRule } from '../types';

export type NetworkRule = NetworkPolicyIngressRule & NetworkPolicyEgressRule;

export type {
  IngressBackend as IngressBackendSpec,
  NetworkPolicyPeer as NetworkPeer,
  NetworkPolicyPort as NetworkPort,
  PolicyRule as RoleRule,
} from '../types';
