import { isSoftware } from '../src/gpu/device';
import type { Gpu } from '../src/gpu/gpu';
import { dilate } from '../src/ops/dilate/dilate';
import type { Grid } from '../src/tree/grid';
import { Coloring } from '../src/viewer/coloring';
import { Lens } from '../src/viewer/lens';
import { framing, HOME } from '../src/viewer/moves';
import { Pacer } from '../src/viewer/pacer';
import { Renderer } from '../src/viewer/renderer';
import { HeldScene } from '../src/viewer/scene';
import { Surveys } from '../src/viewer/surveys';
import { DEFAULT_OPTIONS as options } from '../src/viewer/types';
import { exactly, type Jobs } from './jobs';

const [WIDTH, HEIGHT] = [1920, 1080];

/** The first picture of a grid, with shadows, short of showing it on a canvas. */
export async function* viewJobs(gpu: Gpu, source: Grid): Jobs {
  if (!source.worldBounds) return;
  using dilated = await dilate(gpu, source, { neighbours: 26 });
  using renderer = new Renderer(gpu);
  const home = new Lens(HOME, options, WIDTH, HEIGHT);
  const lens = home.with(framing(home, source.worldBounds));
  for (const [op, grid] of Object.entries({ draw: source, 'draw:dilated': dilated })) {
    using scene = new HeldScene({ grids: [{ id: op, grid, reference: source }] });
    const shot = { scene, options, lens };
    const quality = new Pacer(isSoftware(gpu.device)).first(shot, WIDTH, HEIGHT);
    const coloring = new Coloring(shot, new Surveys(gpu));
    await coloring.survey();
    const run = async () => {
      Array.from(renderer.draw({ ...shot, quality }, coloring));
      await gpu.idle();
      return { voxels: grid.voxelCount, leaves: grid.topology.leafCount, bytes: 0 };
    };
    yield [op, { run, inputBytes: 0, voxels: exactly(grid.voxelCount) }];
  }
}
