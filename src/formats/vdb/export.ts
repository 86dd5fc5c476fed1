import type { Exporter } from '../exported';
import { valueGrids } from '../volume/value-grids';
import { estimateVdbSize, writeVdb } from './write/index';

export const vdbFile: Exporter = async (gpu, exported, settings, owned) => {
  const { grids, up, ...facts } = await valueGrids(gpu, exported, settings, owned);
  const images = grids.map(({ image }) => image);
  const metadata = grids.map((grid) => grid.metadata);
  return {
    ...facts,
    images,
    estimateSize: async () => estimateVdbSize(images.map(({ description }) => description)),
    stream: (options) => writeVdb(images, { codec: settings.codec, metadata, upAxis: up, ...options }),
  };
};
