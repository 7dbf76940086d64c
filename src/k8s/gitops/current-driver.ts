import { IConstruct } from 'constructs';
import { FLUX_DEFAULTS, FluxDriver } from './flux';
import { contextOf } from '../core/context';
import { Driver } from '../core/driver';

const ORDINARY_APP_DRIVER = new FluxDriver(FLUX_DEFAULTS);

/** The delivery of the app that a construct is in. An ordinary `App` gets Flux. */
export function driverOf(scope: IConstruct): Driver {
  return contextOf(scope).cluster?.driver ?? ORDINARY_APP_DRIVER;
}
