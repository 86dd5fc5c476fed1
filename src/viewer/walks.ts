import { dispose } from '../base/disposable';
import type { Vec3 } from '../base/vec3';
import type { OwnedBuffer } from '../gpu/buffer';
import type { Gpu } from '../gpu/gpu';
import type { Constants } from '../gpu/kernel';
import type { Resources, Shader } from '../gpu/shader';
import type { Grid } from '../tree/grid';
import type { Layer } from '../tree/layer';
import type { Topology } from '../tree/topology';
import type { Shot } from './frame';
import { tileIndex } from './tile-index';
import { placementUniform } from './uniforms';

/** A kernel that runs on every pixel, and what it needs besides the view and the pixels. */
export interface Pass {
  readonly shader: Shader;
  readonly entry: string;
  readonly resources: Resources;
  readonly constants?: Constants;
}

/** A tree's origins are shared by all its handles, so they key what was made from them. */
const tileIndices = new WeakMap<readonly Vec3[], Int32Array>();

/** Binds the layers of grids for the rays of one shot, and holds the buffers that its passes need. */
export class Walks implements Disposable {
  readonly owned = new DisposableStack();
  private readonly indices = new Map<Topology, OwnedBuffer>();

  constructor(
    readonly gpu: Gpu,
    readonly shot: Shot,
  ) {}

  /** What shaders/viewer/walk.wgsl needs. Pixels that show this layer get `number` in their tag. */
  bind(grid: Grid, { topology, span }: Layer, number = 0) {
    const index = tileIndices.get(topology.upperOrigins) ?? tileIndex(topology.upperOrigins);
    tileIndices.set(topology.upperOrigins, index);
    const tiles = this.indices.get(topology) ?? this.owned.use(this.gpu.holding(index));
    this.indices.set(topology, tiles);
    const placement = placementUniform(grid, this.shot.lens, this.shot.options.section);
    return { ...topology.bind('tree'), tiles, grid: { ...placement, layer: number, spanBits: Math.log2(span) } };
  }

  [Symbol.dispose](): void {
    dispose(this.owned);
  }
}
