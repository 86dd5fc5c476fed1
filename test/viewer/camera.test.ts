import { describe, expect, test } from 'vitest';
import { grabCropHandle } from '../../src/viewer/crop-handles';
import { Lens } from '../../src/viewer/lens';
import { framing, orbit, pan, zoom } from '../../src/viewer/moves';
import { block } from './support';

const BOX = { min: [515_000, 4_918_000, 2300], max: [515_040, 4_918_010, 2306] };
const CORNERS = block([0, 0, 0], [1, 1, 1]).map((at) => at.map((side, axis) => (side ? BOX.max : BOX.min)[axis]));
const near = ({ x, y }) => ({ x: expect.closeTo(x, 3), y: expect.closeTo(y, 3) });

describe.each([
  { up: 'z', orthographic: false },
  { up: 'y', orthographic: true },
])('%j', (options) => {
  const start = new Lens({ target: [0, 0, 0], distance: 1, yaw: 0.7, pitch: 0.4 }, options, 800, 500);
  const lens = start.with(framing(start, BOX));
  const pivot = CORNERS[5];
  const { x, y } = lens.project(pivot);

  test('framing fills the canvas with the whole box', () => {
    const reach = CORNERS.map((at) => lens.project(at)).flatMap((at) => [at.x / 400 - 1, at.y / 250 - 1].map(Math.abs));
    expect(Math.max(...reach)).toBeCloseTo(0.84);
  });

  test('the point under the cursor stays there', () => {
    expect(lens.with(orbit(lens, 0.5, 3, pivot)).project(pivot)).toEqual(near({ x, y }));
    expect(lens.with(zoom(lens, 0.3, BOX, pivot)).project(pivot)).toEqual(near({ x, y }));
    expect(lens.with(pan(lens, 30, -20, pivot)).project(pivot)).toEqual(near({ x: x + 30, y: y - 20 }));
  });

  test('the matrix agrees with the projection', () => {
    const matrix = lens.viewProjection();
    const clip = [0, 1, 2, 3].map((row) =>
      [...pivot, 1].reduce((sum, part, at) => sum + part * matrix[at * 4 + row], 0),
    );
    expect({ x: (1 + clip[0] / clip[3]) * 400, y: (1 - clip[1] / clip[3]) * 250 }).toEqual(near({ x, y }));
  });

  test('a crop handle follows the pointer along its axis, up to the opposite face', () => {
    const at = (east) => lens.project([east, 4_918_005, 2303]);
    const dragTo = grabCropHandle(lens, BOX, at(515_040));
    expect(dragTo(at(515_025))).toEqual({ min: BOX.min, max: [expect.closeTo(515_025), 4_918_010, 2306] });
    expect(dragTo(at(514_990)).max[0]).toBe(515_000);
    expect(grabCropHandle(lens, BOX, { x: 1, y: 1 })).toBeUndefined();
  });
});
