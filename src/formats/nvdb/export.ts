import '../../base/disposable';
import type { Gpu } from '../../gpu/gpu';
import { withoutTiles } from '../../tree/tiles/expand';
import type { ExportedGrid, Exporter } from '../exported';
import { writesPointGrid } from '../settings';
import { choicesFor } from '../volume/output';
import { writeContainer } from './container';
import { describeFile } from './describe';
import { indexImage, maskImage } from './image/index-image';
import { type Contents, pointGrids } from './plain-grids';

/** Index and mask grids hold nothing of Voxleaf's own, so their bytes are those that NanoVDB would write. */
async function bareImage(gpu: Gpu, { name, grid }: ExportedGrid, isMask: boolean, signal?: AbortSignal) {
  if (isMask && grid.tiles.length === 0) return maskImage(gpu, grid, { name });
  if (isMask) return (await import('./value-grids')).tiledMaskImage(gpu, grid, name, signal);
  using shape = grid.with({ channels: [] });
  using expanded = await withoutTiles(gpu, shape, { signal });
  return indexImage(gpu, expanded, { name });
}

async function nvdbContents(...[gpu, exported, settings, owned]: Parameters<Exporter>): Promise<Contents> {
  if (writesPointGrid(settings)) return pointGrids(gpu, exported, settings, owned);
  const isMask = settings.preset === 'none' && settings.type === 'mask';
  if (!isMask && exported.some((item) => choicesFor(settings, item)[0].holds !== 'index'))
    return (await import('./value-grids')).valueGrids(gpu, exported, settings, owned);
  const images = [];
  for (const item of exported) images.push(owned.use(await bareImage(gpu, item, isMask, settings.signal)));
  return { images };
}

export const nvdbFile: Exporter = async (gpu, grids, settings, owned) => {
  if (grids.every(({ isCopied }) => isCopied)) return (await import('./copy')).copiedFile(grids, settings);
  const { images, notices = [], ...contents } = await nvdbContents(gpu, grids, settings, owned);
  const descriptions = images.map(({ description: { name, type }, size, layout }) => ({ name, type, size, layout }));
  const { container, ...file } = describeFile(descriptions, settings);
  const isIdle = settings.quantise !== 'none' && !images.some(({ description }) => description.leafBytes !== undefined);
  const readJoined = async (first: number, end: number) => {
    const { joinedImages } = await import('./image/joined');
    using window = joinedImages(gpu, images.slice(first, end));
    return await gpu.readBytes(window);
  };
  return {
    ...contents,
    images,
    ...file,
    notices: isIdle ? [...notices, 'Nothing was quantised, because no grid has one float a voxel.'] : notices,
    stream: (options) => writeContainer(images, { ...container, readJoined, ...options }),
  };
};
