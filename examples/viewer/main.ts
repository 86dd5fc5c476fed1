import { createEngine } from 'voxleaf';
import { createViewer } from 'voxleaf/viewer';

const input = document.querySelector('input') as HTMLInputElement;
const output = document.querySelector('output') as HTMLOutputElement;
const engine = await createEngine();
const viewer = await createViewer(document.querySelector('canvas') as HTMLCanvasElement, engine);

async function open(file: File): Promise<string> {
  // The viewer keeps handles of its own, so these may be disposed at once.
  using loaded = await engine.loadGrids(file);
  viewer.show(...loaded.map(({ grid }) => grid));
  viewer.frame();
  await viewer.settled();
  return loaded.map(({ name, grid }) => `${name}: ${grid.voxelCount} voxels`).join(', ');
}

input.addEventListener('change', async () => {
  const [file] = input.files ?? [];
  if (file) output.value = await open(file).catch((error: Error) => error.message);
});
viewer.on('click', async (pointer) => {
  const pick = await viewer.pick(pointer);
  output.value = pick ? `Voxel ${pick.ijk.join(', ')}` : 'No voxel';
});
output.value = 'Choose a file';
