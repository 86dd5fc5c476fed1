import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { unionOfBoxes } from '../../src/base/vec3';
import { openInput } from '../../src/engine/open';
import { readMesh } from '../../src/formats/mesh/read';
import { hasShared, sharedPath } from '../support/shared';
import { read } from './support';

const manifest = hasShared ? JSON.parse(readFileSync(sharedPath('corpus/manifest.json'), 'utf8')) : [];
const clouds = manifest.filter((entry) => entry.points !== undefined);

function worldBounds(batches) {
  const boxes = batches.map(({ storedBounds, coordinates: { scale = [1, 1, 1], offset = [0, 0, 0] } }) => {
    const world = (corner) => corner.map((value, axis) => value * scale[axis] + offset[axis]);
    return storedBounds && { min: world(storedBounds.min), max: world(storedBounds.max) };
  });
  return unionOfBoxes(boxes);
}

describe.skipIf(!hasShared)('public files', () => {
  test.each(clouds)('$file', async (truth) => {
    const cloud = await read(sharedPath('corpus', truth.file));
    const points = cloud.points.filter(Boolean);
    expect(points.length).toBe(truth.points);
    expect(cloud.skipped).toBe(truth.skipped + (truth.invalid ?? 0));
    if (cloud.info.records !== undefined) expect(cloud.info.records).toBe(cloud.points.length);

    const bounds = worldBounds(cloud.batches);
    if (truth.min === null) expect(bounds).toBeNull();
    // Poses and spherical coordinates round differently with the order of their operations.
    const near = (corner) => corner.map((value) => (truth.scans ? expect.closeTo(value, 8) : value));
    if (truth.min) expect(bounds).toEqual({ min: near(truth.min), max: near(truth.max) });

    const voxels = points.map((point) => point.map((value) => Math.floor(value * (1 / truth.voxelSize) + 0.5)));
    expect(new Set(voxels.map(String)).size).toBe(truth.voxels);
    expect(new Set(voxels.map(([i, j, k]) => `${i >> 3},${j >> 3},${k >> 3}`)).size).toBe(truth.leaves);

    if (!truth.rgbMean) return;
    const widening = truth.format === 'ply' ? 257 : 1;
    const mean = [0, 1, 2].map(
      (channel) => cloud.colors.reduce((sum, color) => sum + color[channel], 0) / points.length / widening,
    );
    expect(mean).toEqual(truth.rgbMean.map((value) => expect.closeTo(value, 2)));
    expect(cloud.eightBit).toBe(widening === 1 && truth.rgbMax < 256);
  });

  test.each(clouds.filter((entry) => entry.triangles))('the faces of $file', async (truth) => {
    const opened = await openInput(sharedPath('corpus', truth.file));
    expect(opened.hasFaces).toBe(true);
    expect((await readMesh(opened)).triangles.length).toBe(3 * truth.triangles);
  });

  test.each(manifest.filter((entry) => entry.points === undefined))('$file is told from points', async (truth) => {
    const { format, points, hasFaces } = await openInput(sharedPath('corpus', truth.file));
    expect([points, hasFaces]).toEqual([undefined, !truth.grids]);
    expect(format.extensions).toContain(truth.format);
  });
});
