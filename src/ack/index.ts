// jsii places a type in a submodule only through `export *`, so these files export nothing private.
export * from './bucket';
export * from './bucket-props';
export * from './queue';
export * from './queue-props';
export * from './resource-props';
export * from './controller';
export * from './controller-props';
