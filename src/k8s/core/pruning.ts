import { IConstruct } from 'constructs';
import { configure } from './settings';

/** Lifts the protection that keeps Namespaces, CRDs and volumes in the cluster after they leave Git. */
export class Pruning {
  /** Lets every object of a construct be deleted once it leaves Git. Commit this first, and remove the construct afterwards. */
  public static allow(scope: IConstruct): void {
    configure(scope, { isPruningAllowed: true });
  }

  private constructor() {}
}
