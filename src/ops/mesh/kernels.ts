import color from '../../../shaders/ops/mesh/color.wgsl';
import countCrossings from '../../../shaders/ops/mesh/count-crossings.wgsl';
import countTiles from '../../../shaders/ops/mesh/count-tiles.wgsl';
import markBand from '../../../shaders/ops/mesh/mark-band.wgsl';
import markCrossings from '../../../shaders/ops/mesh/mark-crossings.wgsl';
import nearest from '../../../shaders/ops/mesh/nearest.wgsl';
import place from '../../../shaders/ops/mesh/place.wgsl';
import surface from '../../../shaders/ops/mesh/surface.wgsl';
import type { KernelName } from '../../gpu/kernel';
import type { Shader } from '../../gpu/shader';
import { PASSES } from '../../tree/source';
import { FORMATS } from '../points/quantiser';
import type { MeshMode } from './voxelize';

const marking = (shader: Shader, ofLeaves = 'markLeaves', ofVoxels = 'visitRows'): KernelName[] => [
  [shader, ofLeaves, { PASS: PASSES.leaves }],
  [shader, ofVoxels, { PASS: PASSES.voxels }],
];

const [MEASURING, NAMING] = [0, 1].map((NAMES_TRIANGLE): KernelName => [nearest, 'visitRows', { NAMES_TRIANGLE }]);
const CROSSING: KernelName = [countCrossings, 'findCrossings', {}];

const OF_MODE: Record<MeshMode, KernelName[]> = {
  surface: marking(surface),
  solid: [...marking(markCrossings, 'findCrossings', 'findCrossings'), CROSSING],
  udf: [...marking(markBand), MEASURING],
  sdf: [...marking(markBand), MEASURING, CROSSING],
};

/** The large kernels of a mode. Their 64-bit arithmetic makes each slow to compile. */
export function meshKernels(mode: MeshMode, { hasColor = false, hasTextures = false } = {}): KernelName[] {
  const coloring: KernelName[] = [MEASURING, NAMING, [color, 'writeColors', { HAS_TEXTURES: Number(hasTextures) }]];
  return [
    [place, 'placeVertices', { FORMAT: FORMATS.f64 }],
    [countTiles, 'countTiles', {}],
    ...new Set([...OF_MODE[mode], ...(hasColor ? coloring : [])]),
  ];
}
