/** The library's methods that belong to no operation. */
import { searchDensity } from '../../ops/points/density';
import { probeVoxel } from '../../tree/probe/voxel';
import * as building from './building';
import * as fromIndices from './from-indices';
import { toGpuBuffer } from './gpu-image';
import { loadGrids, loadMesh, loadPoints } from './loading';
import { MESHING } from './meshing';
import * as ownValues from './own-values';
import { raycast, sample } from './queries';
import { readChannel, readVoxels } from './reading';
import { prepareFile } from './writing';

/** Each gives something new for the caller to dispose, and its scratch memory is measured. */
export const BUILDS = { ...building, ...fromIndices, ...ownValues, searchDensity };

export const OTHERS = {
  loadPoints,
  loadMesh,
  loadGrids,
  readVoxels,
  readChannel,
  probe: probeVoxel,
  sample,
  raycast,
  toGpuBuffer,
  prepareFile,
  ...MESHING,
};
