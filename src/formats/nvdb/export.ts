import type { Exporter } from '../exported';
import { containerSize, writeContainer } from './container';
import { type Contents, pointGrids, topologyGrids } from './plain-grids';

async function nvdbContents(...[gpu, exported, settings, owned]: Parameters<Exporter>): Promise<Contents> {
  const type = settings.preset === 'none' ? settings.type : undefined;
  if (type === 'index' || type === 'mask') return topologyGrids(gpu, exported, type, owned);
  if (type === 'points') return pointGrids(gpu, exported, settings, owned);
  const { valueGrids } = await import('../volume/value-grids');
  const { grids, originShift, notices } = await valueGrids(gpu, exported, settings, owned);
  return { originShift, notices, images: grids.map(({ image }) => image) };
}

export const nvdbFile: Exporter = async (gpu, grids, settings, owned) => {
  const { magic, checksum, codec } = settings;
  const standalone = settings.preset === 'renderer';
  const contents = await nvdbContents(gpu, grids, settings, owned);
  const directory = contents.images.map(({ description, size }) => ({ name: description.name, size }));
  const size = containerSize(directory, { magic });
  return {
    ...contents,
    ...(codec === 'none' ? { size } : { estimateSize: async () => size }),
    stream: (options) => writeContainer(contents.images, { magic, checksum, codec, standalone, ...options }),
  };
};
