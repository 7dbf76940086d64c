import { ADD_ON_SPECS } from './add-ons';
import { ISTIO_SPECS } from './istio';
import { KUBERNETES_SPECS, SPECLESS } from './kubernetes';
import { fit, Misfit, Shape, Typed } from './shape';
import { Data } from '../../common/objects';

const SPECS = { ...KUBERNETES_SPECS, ...ISTIO_SPECS, ...ADD_ON_SPECS };

type Shapes = typeof SPECS & typeof SPECLESS;

/** The typed fields of a kind. Nothing is known of a kind that has no shape. */
export type SpecOf<Kind extends string> = Kind extends keyof Shapes ? Typed<Shapes[Kind]> : unknown;

const SPEC_SHAPES = new Map<string, Shape>(Object.entries(SPECS));
const SPECLESS_SHAPES = new Map<string, Shape>(Object.entries(SPECLESS));

export function fitSpec(manifest: Data, kind: string): { spec: unknown; misfits: Misfit[] } {
  const shape = SPEC_SHAPES.get(kind);
  if (shape) {
    const { value, misfits } = fit({ spec: manifest.spec }, { spec: shape });
    return { spec: (value as Data).spec ?? {}, misfits };
  }
  const specless = SPECLESS_SHAPES.get(kind);
  if (!specless) return { spec: {}, misfits: [] };
  const { value, misfits } = fit(manifest, specless);
  return { spec: value, misfits };
}
