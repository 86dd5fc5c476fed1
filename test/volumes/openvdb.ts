import { peer } from '../support/peers';

const PRELUDE = `
import openvdb as vdb, numpy as np, random

def described(grid):
    """All that a grid is. Numbers are spelt out, so that they compare bit for bit."""
    background = grid.background
    cubes = sorted(
        (item.min, item.max[0] - item.min[0] + 1, item.active, repr(item.value))
        for items in (grid.citerOnValues(), (item for item in grid.citerOffValues() if item.value != background))
        for item in items)
    # So far out, the translation cannot round away the matrix's last bits.
    far = 2 ** 30
    corners = ((0, 0, 0), (far, 0, 0), (0, far, 0), (0, 0, far))
    return dict(
        name=grid.name, type=grid.valueTypeName, gridClass=str(grid.gridClass), background=repr(grid.background),
        half=grid.saveFloatAsHalf, voxels=grid.activeVoxelCount(), cubes=[' '.join(map(str, cube)) for cube in cubes],
        corners=[repr(grid.transform.indexToWorld(corner)) for corner in corners],
        metadata={key: repr(value) for key, value in grid.metadata.items() if key != 'name' and not key.startswith('file_')})
`;

/** Runs a script with `vdb`, `np` and `random` imported. */
export const openvdb = (script, ...args) => peer(PRELUDE + script, ...args);

/** What OpenVDB reads from each file: its own metadata, and its grids in the order of their names. */
export const describedFiles = (...paths) =>
  openvdb(
    `print(json.dumps([dict(grids=[described(grid) for grid in grids], metadata=repr(sorted(metadata.items())))
    for grids, metadata in map(vdb.readAll, sys.argv[1:])]))`,
    ...paths,
  );
