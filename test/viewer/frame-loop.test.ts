import { expect, test } from 'vitest';
import { FrameLoop } from '../../src/viewer/frame-loop';
import { Pacer } from '../../src/viewer/pacer';
import { gridOf, useGpu } from '../support/gpu';
import { HEIGHT, shotOf, WIDTH } from './support';

const context = useGpu();

function loopOver(shot) {
  const seen = { lens: shot.lens, presented: [], passes: [], errors: [] };
  const loop = new FrameLoop(context.gpu, new Pacer(true), {
    current: () => ({ ...shot, lens: seen.lens, width: WIDTH, height: HEIGHT }),
    present: (_, lens) => seen.presented.push(lens.camera.yaw),
    drawn: ({ pass }) => seen.passes.push(pass),
    failed: (error) => seen.errors.push(error),
  });
  return Object.assign(loop, { seen });
}

test('changes collapse into one frame, which is then refined, and gizmos need no new one', async () => {
  using grid = await gridOf(context.gpu, [[0, 0, 0]]);
  using shot = shotOf({ grids: [{ id: 'a', grid }] }, { target: [0, 0, 0], distance: 5 });
  using loop = loopOver(shot);
  for (const yaw of [1, 2, 3]) {
    loop.seen.lens = shot.lens.with({ yaw });
    loop.invalidate('picture');
  }
  await loop.until('settled');
  expect(loop.seen).toMatchObject({ presented: [3], passes: [0] });
  loop.seen.lens = shot.lens.with({ yaw: 4 });
  loop.invalidate('picture');
  await loop.until('refined');
  expect(loop.seen).toMatchObject({ presented: [3, 4, 4], passes: [0, 0, 1] });
  loop.invalidate('gizmos');
  await loop.until('settled');
  expect(loop.seen).toMatchObject({ presented: [3, 4, 4, 4], passes: [0, 0, 1], errors: [] });
});

test('while refining is paused, changes are drawn once each, and the last is refined afterwards', async () => {
  using grid = await gridOf(context.gpu, [[0, 0, 0]]);
  using shot = shotOf({ grids: [{ id: 'a', grid }] }, { target: [0, 0, 0], distance: 5 });
  using loop = loopOver(shot);
  loop.pauseRefining(true);
  for (const what of ['picture', 'gizmos', 'picture']) {
    loop.invalidate(what);
    await loop.until('settled');
  }
  await new Promise((resolve) => setTimeout(resolve, 2 * new Pacer(true).quietMs));
  await context.gpu.idle();
  expect(loop.seen).toMatchObject({ presented: [0, 0, 0], passes: [0, 0] });
  loop.pauseRefining(false);
  await loop.until('refined');
  expect(loop.seen).toMatchObject({ passes: [0, 0, 1], errors: [] });
});

test('the pacer lowers the resolution of slow frames, but not for one hiccup', () => {
  using shot = shotOf({}, { target: [0, 0, 0], distance: 5 });
  const pacer = new Pacer(false);
  const widthAfter = (milliseconds) => {
    pacer.record({ width: 1920, height: 1080 }, milliseconds);
    return pacer.first(shot, 1920, 1080).width;
  };
  expect([5, 900, 5, 5, 96, 96].map(widthAfter)).toEqual([1920, 1920, 1920, 1920, 1920, 960]);
  expect(pacer.next(shot, pacer.first(shot, 1920, 1080), 1920, 1080)).toMatchObject({ width: 1920, sample: 0 });
});
