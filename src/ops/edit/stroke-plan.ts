import shader from '../../../shaders/ops/edit/strokes.wgsl';
import '../../base/disposable';
import { type Box, intersectionOfBoxes, unionOfBoxes, vec3, type Vec3, ZERO } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import { type StructLayout, type StructValue, wordViews, writeStruct } from '../../gpu/shader';
import type { Lattice } from '../../model/lattice';
import type { Grid } from '../../tree/grid';
import { inNodes, volumeOf } from '../../tree/root-entries';
import { binBoxes } from './bins';
import { packColor } from './color';
import { boxOfSide, centresIn, checkSpan, FrameMap, frameOf } from './frame';
import { brushWidth, stampsOf } from './stamps';
import type { Stroke } from './types';

/** `ERASE`, `ADD` and `PAINT` of the shader, and its `ONE`. */
const ACTIONS = { erase: 1, add: 2, paint: 4 };
const ONE = 2 ** 30;
const RUN_STAMPS = 16;

/** A few consecutive stamps of one brush, and the grid's voxels that they may reach. */
export interface Run {
  readonly kind: Stroke['kind'];
  readonly box: Box;
  readonly brush: number;
  readonly firstStamp: number;
  readonly stampCount: number;
}

export type UploadedStrokes = ReturnType<StrokePlan['upload']>;

function boxAround(corners: readonly Vec3[], width: Vec3): Box {
  return {
    min: vec3((axis) => corners.reduce((least, corner) => Math.min(least, corner[axis]), Infinity)),
    max: vec3((axis) => corners.reduce((most, corner) => Math.max(most, corner[axis]), -Infinity) + width[axis] - 1),
  };
}

function packed(layout: StructLayout, values: readonly StructValue[]): Uint32Array {
  const words = wordViews(new ArrayBuffer(values.length * layout.size));
  values.forEach((value, index) => writeStruct(layout, value, words, index * layout.size));
  return words.u32;
}

/** Strokes as integers, in order. Nothing that decides a voxel depends on the other strokes or on the grid's voxels. */
export class StrokePlan {
  private readonly runs: Run[] = [];
  private readonly brushes: StructValue[] = [];
  private readonly mappings: StructValue[] = [];
  private readonly stamps: number[] = [];

  constructor(private readonly lattice: Lattice) {}

  get stampCount(): number {
    return this.stamps.length / 4;
  }

  /** Whether the result has colours, which must not depend on what the strokes hit. */
  get colors(): boolean {
    return this.runs.some(({ kind }) => kind !== 'erase');
  }

  add(stroke: Stroke): void {
    const { kind, shape, radius, frame = frameOf(this.lattice) } = stroke;
    const map = new FrameMap(this.lattice, frame);
    const width = brushWidth(radius, frame);
    const weight = shape === 'cube' ? ZERO : vec3((axis) => Math.floor(ONE / (width[axis] * width[axis])));
    const color = kind === 'erase' ? 0 : packColor(stroke.color);
    const side = stroke.within && centresIn(frame, boxOfSide(stroke.within));
    for (const stamps of stampsOf(stroke, width, frame)) {
      const whole = boxAround(stamps, width);
      const reached = map.toGrid(whole);
      checkSpan(reached);
      // Far enough back for the origin of any leaf that the stroke reaches.
      const first = vec3((axis) => reached.min[axis] - 8);
      const brush = this.brushes.push({ width, weight, color, action: ACTIONS[kind] }) - 1;
      this.mappings.push(map.mapping(first, whole.min, kind === 'add' ? 'centre' : 'overlap'));
      for (let at = 0; at < stamps.length; at += RUN_STAMPS) {
        const part = stamps.slice(at, at + RUN_STAMPS);
        const covered = side ? intersectionOfBoxes(boxAround(part, width), side) : boxAround(part, width);
        if (!covered) continue;
        const box = map.toGrid(covered);
        this.runs.push({ kind, box, brush, firstStamp: this.stampCount, stampCount: part.length });
        for (const [x, y, z] of part) this.stamps.push(x - whole.min[0], y - whole.min[1], z - whole.min[2], 0);
      }
    }
  }

  /** The runs that can meet a voxel of the grid or an added one, cut to those voxels' box. */
  runsIn(grid: Grid): Run[] {
    const added = this.runs.filter(({ kind }) => kind === 'add').map(({ box }) => box);
    const bounds = unionOfBoxes([grid.bounds, ...added]);
    return this.runs.flatMap((run) => {
      const box = intersectionOfBoxes(run.box, bounds);
      return box ? [{ ...run, box }] : [];
    });
  }

  /** The stack owns the buffers. */
  upload(gpu: Gpu, runs: readonly Run[], stack: DisposableStack) {
    const { entries, binning, fullest } = binBoxes(runs.map(({ box }) => box));
    const records = runs.map(({ box, kind, ...run }) => ({ ...run, boxMin: box.min, boxMax: box.max }));
    const resources = {
      binning,
      entries: stack.use(gpu.holding(entries)),
      runs: stack.use(gpu.holding(packed(shader.structs.Run, records))),
      brushes: stack.use(gpu.holding(packed(shader.structs.Brush, this.brushes))),
      mappings: stack.use(gpu.holding(packed(shader.structs.Mapping, this.mappings))),
      stamps: stack.use(gpu.holding(Int32Array.from(this.stamps))),
    };
    // A thread for each slab of so many leaves, which looks at every stamp near it.
    const overSlabs = (leafCount: number) => {
      const looks = runs.map(({ box, stampCount }) => Math.min(volumeOf(inNodes(box, 3)), leafCount) * stampCount);
      return {
        count: leafCount * 8,
        steps: 1 + fullest * RUN_STAMPS,
        total: 8 * looks.reduce((a, b) => a + b, leafCount),
      };
    };
    return { resources, overSlabs };
  }
}
