import { createEngine } from 'voxleaf';

/** Builds the chosen file, and shows the size of its `.nvdb`. */
async function build(file: File): Promise<number> {
  await using engine = await createEngine();
  using cloud = await engine.loadPoints(file);
  using cells = await engine.voxelize(cloud, { voxelSize: 1 });
  return (await new Response(engine.writeNvdb(cells)).blob()).size;
}

const input = document.body.appendChild(Object.assign(document.createElement('input'), { type: 'file' }));
input.addEventListener('change', async () => {
  const [file] = input.files ?? [];
  const value = await build(file).then(String, String);
  document.body.append(Object.assign(document.createElement('output'), { value }));
});
