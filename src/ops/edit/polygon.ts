import astride from '../../../shaders/ops/edit/astride.wgsl';
import { CELL_BITS } from '../../../shaders/ops/edit/outline.wgsl';
import shader from '../../../shaders/ops/edit/polygon.wgsl';
import { AXES, vec3, type Vec3 } from '../../base/vec3';
import { bare, type Layer } from '../../tree/layer';
import { opened } from '../../tree/tiles/layers';
import type { LayerWork } from '../../tree/tiles/work';
import { filterEntries } from './entries';
import { checkSpan, FrameMap } from './frame';
import type { RegionQuery } from './query';
import type { HalfSpace, PolygonRegion, Vec2 } from './types';

const CELLS = 2 ** CELL_BITS;
/** Of a thread that looks at the rows of 64 tiles. */
const TILE_STEPS = 1024;

/** A linear function of a position: its factors for x, y and z, then its constant. */
type Form = readonly number[];

/** For each row of cells, the columns where the polygon starts and stops. A lasso that laps itself stays filled. */
function outlineOf(points: readonly Vec2[]): Uint32Array {
  const rows = Array.from({ length: CELLS }, (): { column: number; turn: number }[] => []);
  points.forEach(([x0, y0], index) => {
    const [x1, y1] = points[(index + 1) % points.length];
    for (let row = Math.round(Math.min(y0, y1)); row < Math.round(Math.max(y0, y1)); row++) {
      const column = Math.round(x0 + ((x1 - x0) * (row + 0.5 - y0)) / (y1 - y0));
      rows[row].push({ column, turn: Math.sign(y1 - y0) });
    }
  });
  const offsets = [CELLS + 1];
  const columns: number[] = [];
  for (const crossings of rows) {
    let winding = 0;
    for (const { column, turn } of crossings.sort((a, b) => a.column - b.column)) {
      if (winding === 0 || winding + turn === 0) columns.push(column);
      winding += turn;
    }
    offsets.push(CELLS + 1 + columns.length);
  }
  return Uint32Array.from(offsets.concat(columns));
}

function sideOf({ point, normal }: HalfSpace): Form {
  return [...normal, -AXES.reduce<number>((sum, axis) => sum + normal[axis] * point[axis], 0)];
}

/** Scales the forms together, as far as 64 bits allow for positions from zero to `extent`. */
function toIntegers(forms: readonly Form[], extent: Vec3): number[][][] {
  const reach = (form: Form) => form.reduce((sum, term, axis) => sum + Math.abs(term) * ((extent[axis] ?? 0) + 2), 0);
  const most = Math.max(...forms.map(reach)) || 1;
  return forms.map((form) =>
    form.map((term) => {
      const scaled = Math.round((term / most) * 2 ** 62);
      // Both wrap to 32 bits as they are written.
      return [scaled % 2 ** 32, Math.floor(scaled / 2 ** 32)];
    }),
  );
}

export async function selectPolygon(work: LayerWork, region: PolygonRegion, query: RegionQuery): Promise<Layer[]> {
  const { layers, lattice, bounds, frame, wholly } = query;
  const { viewProjection, points, within } = region;
  const [low, high] = [Math.min, Math.max].map((pick) =>
    [0, 1].map((axis) => points.reduce((best, point) => pick(best, point[axis]), points[0][axis])),
  );
  const size = [high[0] - low[0], high[1] - low[1]];
  if (size.includes(0)) return [];

  const map = new FrameMap(lattice, frame);
  const box = map.toFrame(bounds);
  checkSpan(box);
  // One voxel of margin keeps every position that the kernel works out from being negative.
  const base = vec3((axis) => box.min[axis] - 1);
  const extent = vec3((axis) => box.max[axis] - base[axis]);
  const start = vec3((axis) => frame.origin[axis] + base[axis] * frame.voxelSize[axis]);
  const ofVoxel = (form: Form): Form => [
    ...vec3((axis) => form[axis] * frame.voxelSize[axis]),
    AXES.reduce<number>((sum, axis) => sum + form[axis] * start[axis], form[3]),
  ];
  const [x, y, w] = [0, 1, 3].map((row) => ofVoxel([0, 4, 8, 12].map((column) => viewProjection[column + row])));
  const inBox = [x, y].map((form, axis) => form.map((term, index) => (term - low[axis] * w[index]) / size[axis]));
  const [across, up, depth] = toIntegers([...inBox, w], extent);
  const [side] = toIntegers([within ? ofVoxel(sideOf(within)) : [0, 0, 0, 0]], extent);

  const cells = points.map(([u, v]): Vec2 => [((u - low[0]) / size[0]) * CELLS, ((v - low[1]) / size[1]) * CELLS]);
  using outline = work.gpu.holding(outlineOf(cells));
  const mapping = map.mapping(bounds.min, base, 'overlap');
  const resources = { outline, mapping, picking: { wholly }, params: { across, up, depth, side } };
  const isAstride = (tiles: Layer) => filterEntries(work, tiles, { shader: astride, resources, steps: TILE_STEPS });
  const taken: Layer[] = [];
  for (const layer of await opened(work, layers, isAstride))
    taken.push(bare(layer.span, await filterEntries(work, layer, { shader, resources, steps: map.pickingSteps })));
  return taken;
}
