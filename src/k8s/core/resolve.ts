import { ApiObject, App, IResolver, resolve } from 'cdk8s';
import { IConstruct } from 'constructs';
import { contextOf } from './context';
import { Format, Problems } from '../../common/problems';
import { placeholderProblem } from '../../common/tokens';

/** What cdk8s adds to the resolvers that the user gives. */
const CDK8S_RESOLVERS = new App().resolvers;

/** cdk8s would call such a token without the context that it needs, and crash. As text, the checks explain it. */
export const CDK_TOKEN_OBJECTS: IResolver = {
  resolve(context) {
    if (typeof context.value.resolve === 'function' && 'creationStack' in context.value) context.replaceValue('${Token[object]}');
  },
};

function hasOwnResolvers(scope: IConstruct): boolean {
  const addedByKeelson = contextOf(scope).cluster ? [CDK_TOKEN_OBJECTS] : [];
  return App.of(scope).resolvers.length > CDK8S_RESOLVERS.length + addedByKeelson.length;
}

/** A `Lazy`, or an object that cdk8s would resolve by calling it. */
export function isLazy(value: any): boolean {
  return typeof value?.produce === 'function' || typeof value?.resolve === 'function';
}

/** What a prop becomes once the app's resolvers have seen it. Call it only at synth, when the construct has an object. */
export function resolved<T>(scope: IConstruct, prop: string, value: T): T {
  if (!isLazy(value) && !hasOwnResolvers(scope)) return value;
  return resolve([prop], value, scope.node.findAll().find(ApiObject.isApiObject)!);
}

/**
 * Checks a prop whose value may be known only at synth: a `Lazy`, a CDK token, or whatever the app's resolvers replace.
 * Anything else is checked at once.
 */
export function checkResolved(scope: IConstruct, problems: Problems, prop: string, value: unknown, format: Format): void {
  const real: Format = (candidate) => placeholderProblem(candidate) ?? format(candidate);
  if (value == null) return;
  if (!isLazy(value) && !hasOwnResolvers(scope)) {
    problems.check(prop, value, real);
    return;
  }
  scope.node.addValidation({
    validate: () => {
      const late = new Problems(scope.node.path);
      late.require(prop, resolved(scope, prop, value), real);
      return late.list();
    },
  });
}
