import { createEngine, type Grid } from 'voxleaf';

await using engine = await createEngine();
using cloud = await engine.loadPoints(new Float32Array([0, 0, 0, 9, 0, 0]));
using cells: Grid = await engine.voxelize(cloud, { voxelSize: 1 });
using corners = await engine.dual(cells);
console.log(corners.voxelCount);

// @ts-expect-error Types that had decayed to `any` would let this through.
export const misuse = () => engine.pad(cloud, { min: 'one' });
