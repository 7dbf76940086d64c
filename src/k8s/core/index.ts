export { contextOf } from './context';
export { emit, emitLazily } from './emit';
export { goDuration, seconds, secondsOf } from './formats';
export { checkResolved, isLazy, resolved } from './resolve';
export { kubernetesVersionOf } from './settings';
export { Stage, Staging } from './staging';
export { acknowledge, warn } from './warnings';
