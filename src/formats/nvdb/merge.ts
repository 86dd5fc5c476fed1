import { type ContainerOptions, writeContainer } from './container';
import type { NvdbFile } from './open';

/** With up to four bytes a character, this keeps a file name within every file system's 255 bytes. */
const MAX_STEM_CHARACTERS = 48;

/** Unlike a new grid, one that is copied keeps its kind of checksum by default. */
function copyOptions(options: ContainerOptions): ContainerOptions {
  return { ...options, checksum: options.checksum ?? 'keep' };
}

/** One file with the grids of all the given ones, in order. */
export function merge(files: readonly NvdbFile[], options: ContainerOptions = {}): ReadableStream<Uint8Array> {
  return writeContainer(
    files.flatMap(({ grids }) => grids),
    copyOptions(options),
  );
}

export interface SplitPart {
  /** The grid's number and the harmless characters of its name: unique, and never a path. */
  readonly fileName: string;
  stream(): ReadableStream<Uint8Array>;
}

/** One file for each grid. */
export function split({ grids }: NvdbFile, options: ContainerOptions = {}): SplitPart[] {
  const digits = String(grids.length - 1).length;
  return grids.map((grid, index) => {
    const words = grid.header.name.match(/[\p{L}\p{M}\p{N}_-]+/gu) ?? ['grid'];
    const stem = [...words.join('_')].slice(0, MAX_STEM_CHARACTERS).join('');
    return {
      fileName: `${String(index).padStart(digits, '0')}-${stem}.nvdb`,
      stream: () => writeContainer([grid], copyOptions(options)),
    };
  });
}
