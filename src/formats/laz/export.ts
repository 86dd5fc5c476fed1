import { chunksOf, streamOf } from '../../base/streams';
import type { Exporter } from '../exported';
import { lasFile } from '../las/export';
import { compressLas } from './write';

export const lazFile: Exporter = async (...given) => {
  const { size, ...las } = await lasFile(...given);
  return {
    ...las,
    estimateSize: size === undefined ? las.estimateSize : async () => size,
    stream: (options) => streamOf(compressLas(() => chunksOf(las.stream(options)), options?.signal)),
  };
};
