import { IConstruct } from 'constructs';
import { configure } from './settings';
import { oneOf } from '../../common/formats';
import { Problems } from '../../common/problems';

/** The steps in which a repository is applied. Each waits until the one before is healthy. */
export enum Stage {
  /** Namespaces, CRDs, admission guards and what a release may need: accounts, RBAC, classes, quotas, ConfigMaps, Secrets. */
  BASE = 'base',
  /** Helm releases and their sources. */
  CONTROLLERS = 'controllers',
  /** Mesh-wide policy, ConstraintTemplates and the settings of controllers. */
  CONFIG = 'config',
  /** Gatekeeper Constraints. */
  POLICY = 'policy',
  /** Everything else. */
  APPS = 'apps',
}

/** Moves objects out of the stage that their kind puts them in. */
export class Staging {
  /**
   * Puts every object of a construct in one stage. The assignment nearest to an object wins.
   *
   * Do this before the first commit: under Flux, an object that moves to a later stage is deleted and created again.
   */
  public static assign(scope: IConstruct, stage: Stage): void {
    const problems = new Problems(scope.node.path);
    problems.require('stage', stage, oneOf(Stage));
    problems.throwIfAny();
    configure(scope, { assignedStage: stage });
  }

  private constructor() {}
}
