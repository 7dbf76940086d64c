// jsii places a type in a submodule only through `export *`, so these files export nothing private.
export * from './secrets/secret';
export * from './secrets/secret-props';
export * from './alb/controller-policy';
export * from './subnets/tagger';
export * from './subnets/tagger-props';
export * from './github/credential';
export * from './github/credential-props';
export * from './ack/controller-policy';
export * from './ack/controller-policy-props';
export * from './identity/pod-role';
export * from './identity/pod-role-props';
export * from './dns/external-dns-policy';
