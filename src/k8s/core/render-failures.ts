// What synth says of an object that cannot be rendered.
import { AppFinding } from './context';

/** How cdk8s ends its message when a patch goes below a field that does not exist. */
const MISSING_PATH = /TypeError: Cannot (read|set) properties of (undefined|null) \([^()]*\)$/;

/** Whatever looks at such an object fails with that object's error, so only the object itself is reported. */
export function distinctFailures(invalid: readonly AppFinding[], unrenderable: readonly AppFinding[]): AppFinding[] {
  const causes = unrenderable.filter(({ scope, message }) => message.includes(`'${scope.node.path}'`));
  const repeatsAnother = (failure: AppFinding): boolean =>
    causes.some((cause) => cause !== failure && failure.message.includes(cause.message));
  return [...invalid, ...unrenderable].filter((failure) => !repeatsAnother(failure)).map(withRemedy);
}

function withRemedy(failure: AppFinding): AppFinding {
  if (!MISSING_PATH.test(failure.message)) return failure;
  return {
    ...failure,
    message: `${failure.message}; check that the path of each JsonPatch on that object leads through fields that exist`,
  };
}
