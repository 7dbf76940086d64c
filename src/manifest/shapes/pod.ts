import { PodSecurityContext, SecurityContext as ContainerSecurityContext } from '../types';

export type { Container, NodeSelectorTerm as NodeTerm, PodSpec, PodTemplateSpec as PodTemplate, Toleration } from '../types';

/** The fields of a pod's security context and of a container's, together. */
export type SecurityContext = PodSecurityContext & ContainerSecurityContext;
