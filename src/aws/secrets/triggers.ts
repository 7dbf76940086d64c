import { Duration, Lazy, Stack } from 'aws-cdk-lib';
import * as events from 'aws-cdk-lib/aws-events';
import * as lambda from 'aws-cdk-lib/aws-lambda';
import { Construct } from 'constructs';
import { Batches, deployedLength } from './batches';
import { ResyncEvent } from './handler/spec';
import { EventMatch, SecretSource } from './source';

const MAX_PATTERN_LENGTH = 2048;
/** Each rule takes some 400 of the 20,480 bytes of the function's resource policy. */
const MAX_RULES = 40;

type Match = EventMatch['by'];

function labelPattern(match: Match, ids: readonly string[]): object {
  const unique = [...new Set(ids)];
  return {
    source: ['aws.secretsmanager'],
    'detail-type': ['Secret Label Updated'],
    ...(match === 'byArn' && { resources: unique }),
    detail: { labelUpdated: ['AWSCURRENT'], ...(match !== 'byArn' && { name: unique }) },
  };
}

/** The rules that wake the function. Secrets share them, since a bus takes as few as 100. */
export class Triggers extends Construct {
  /** The scheduled rules. */
  public readonly schedules: events.CfnRule[] = [];
  private readonly labelRules: Record<Match, Batches<string>> = {
    byArn: this.batches('byArn'),
    byName: this.batches('byName'),
    byGuessedName: this.batches('byGuessedName'),
  };

  constructor(
    scope: Construct,
    id: string,
    private readonly target: lambda.IFunction,
    private readonly secretCount: () => number,
  ) {
    super(scope, id);
    this.node.addValidation({
      validate: () =>
        this.ruleScopes().length > MAX_RULES
          ? [
              `the secrets need ${this.ruleScopes().length} rules, and a function can admit ${MAX_RULES}; use fewer different values of resyncInterval`,
            ]
          : [],
    });
  }

  /** Returns the rules that announce the source's new versions. */
  public follow(source: SecretSource): Construct[] {
    const rules = source.events.map(({ by, id }) => this.labelRules[by].add(id));
    this.makeRoom();
    return rules;
  }

  public schedule(resyncMinutes: number): void {
    const id = `Every${resyncMinutes}Minutes`;
    if (this.node.tryFindChild(id)) return;
    const event = (): ResyncEvent => ({ resyncMinutes: String(resyncMinutes), secretCount: this.secretCount() });
    const input = Lazy.uncachedString({ produce: () => JSON.stringify(event()) });
    const scheduleExpression = events.Schedule.rate(Duration.minutes(resyncMinutes)).expressionString;
    this.schedules.push(this.addRule(id, { scheduleExpression }, input));
    this.makeRoom();
  }

  private ruleScopes(): Construct[] {
    return this.node.children.filter((scope) => scope.node.children.length > 0);
  }

  /** Rules for guessed names give way to those that are surely needed. Their scopes stay, since resources depend on them. */
  private makeRoom(): void {
    const guesses = this.ruleScopes().filter((scope) => scope.node.id.startsWith('byGuessedName'));
    while (this.ruleScopes().length > MAX_RULES && guesses.length > 0) {
      const { node } = guesses.pop()!;
      for (const child of node.children) node.tryRemoveChild(child.node.id);
    }
  }

  private batches(match: Match): Batches<string> {
    return new Batches(
      (ids) => deployedLength(Stack.of(this), labelPattern(match, ids)) <= MAX_PATTERN_LENGTH,
      (ids, index) => {
        const eventPattern = Lazy.any({ produce: () => labelPattern(match, ids) });
        // The scope has the rule's permission too.
        return this.addRule(`${match}${index}`, { eventPattern }).node.scope!;
      },
    );
  }

  private addRule(id: string, when: Pick<events.CfnRuleProps, 'eventPattern' | 'scheduleExpression'>, input?: string): events.CfnRule {
    const scope = new Construct(this, id);
    const { functionArn } = this.target;
    const rule = new events.CfnRule(scope, 'Rule', { ...when, state: 'ENABLED', targets: [{ id: 'sync', arn: functionArn, input }] });
    new lambda.CfnPermission(scope, 'Permission', {
      action: 'lambda:InvokeFunction',
      functionName: functionArn,
      principal: 'events.amazonaws.com',
      sourceArn: rule.attrArn,
    });
    return rule;
  }
}
