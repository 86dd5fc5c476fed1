import type { Vec3 } from '../base/vec3';
import { MAX_FACTOR } from '../tree/sets/rescale';
import type { Cancellable } from '../tree/source';

export interface Scaling extends Cancellable {
  readonly factor: number | Vec3;
}

export const FACTOR = { factor: { kind: 'perAxis', label: 'Factor', default: 2, min: 1, max: MAX_FACTOR } } as const;
