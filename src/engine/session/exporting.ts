import type { StreamOptions } from '../../base/streams';
import { bytesOf } from '../../formats/bytes/sources';
import type { Export } from '../../formats/exported';
import type { GridLayout } from '../../formats/nvdb/layout';
import { openNvdb } from '../../formats/nvdb/open';
import type { GridValidation } from '../../formats/nvdb/validate';

/** A larger file is not held in memory to be checked. */
const MAX_READ_BACK_BYTES = 2 ** 29;

export interface ExportPreview extends Omit<
  Export,
  'estimateSize' | 'images' | 'layouts' | 'stream' | typeof Symbol.dispose
> {
  readonly estimatedSize?: number;
  readonly grids: readonly { readonly label: string; readonly name: string; readonly layout: GridLayout }[];
}

/** Takes a file's bytes, with a sentence for each thing that they leave out. */
export type FileSink = (stream: ReadableStream<Uint8Array>, losses: readonly string[]) => Promise<void>;

/** An image's blind blocks also have the means to write them. */
function plain(layout: GridLayout): GridLayout {
  const blind = layout.blind.map(({ name, valueCount, valueSize, semantic, dataClass, dataType }) => {
    return { name, valueCount, valueSize, semantic, dataClass, dataType };
  });
  return { ...layout, blind };
}

export async function previewOf(file: Export): Promise<ExportPreview> {
  const { size, quantisationError, originShift, notices, losses, gridTypes = [], layouts = [] } = file;
  const grids = layouts.map((layout, at) => ({
    label: `${gridTypes[at].name} (${gridTypes[at].type})`,
    name: gridTypes[at].name,
    layout: plain(layout),
  }));
  return {
    pointCount: file.pointCount,
    gridTypes: file.gridTypes,
    size,
    estimatedSize: await file.estimateSize?.(),
    quantisationError,
    originShift,
    notices,
    losses,
    grids,
  };
}

/** Writes the file and reads it back, as `voxleaf validate` would. */
export async function validationOf(file: Export, options: StreamOptions): Promise<GridValidation[]> {
  const { validate, validateFile } = await import('../../formats/nvdb/validate');
  const images = file.images ?? [];
  if (images.reduce((total, { size }) => total + size, 0) <= MAX_READ_BACK_BYTES) {
    const written = await new Response(file.stream(options)).blob();
    return await validateFile(await openNvdb(await bytesOf(written), 'The file'), options);
  }
  // Each grid's bytes are then checked as the GPU writes them.
  const results = [];
  for (const image of images) {
    const checks = await validate(image, options);
    results.push({ name: image.description.name, ok: checks.every(({ ok }) => ok), checks });
  }
  return results;
}
