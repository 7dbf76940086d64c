// jsii places a type in a submodule only through `export *`, so these files export nothing private.
export * from './gatekeeper';
export * from './gatekeeper-props';
export * from './condition';
export * from './field';
export * from './guardrail';
export * from './guardrail-props';
export * from './ready-made/allowed-registries';
export * from './ready-made/hosted';
export * from './ready-made/props';
export * from './ready-made/required-labels';
