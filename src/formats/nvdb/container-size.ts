import { alignUp } from '../../base/bytes';
import { ALIGNMENT, FILE_HEADER, FILE_METADATA, GRID } from './structs';
import { isCompatibleVersion, packVersion } from './types';

export type Magic = 'compatible' | 'current';

const encoder = new TextEncoder();

/**
 * NanoVDB 32.6 first tries a compatible file as a bare grid, whose version sits where a file has the low word of its
 * first grid's size. A size of 64 to 66 MiB passes for version 32, so such a grid grows to 66 MiB.
 */
export function storedSize(size: number, index: number, magic: Magic = 'compatible'): number {
  const aligned = alignUp(size, ALIGNMENT);
  if (index > 0 || magic === 'current' || !isCompatibleVersion(aligned)) return aligned;
  return aligned - (aligned % 2 ** 32) + packVersion(33, 0, 0);
}

/** The room for each name in the file's directory, terminator included. */
export function nameSizes(names: readonly string[], magic: Magic | undefined): number[] {
  const sizes = names.map((name) => encoder.encode(name).length + 1);
  // Newer readers take a file for a bare grid if they find a grid's magic at `data2`. A second terminator moves it.
  if (magic === 'current' && directorySize(sizes) === GRID.data2) sizes[0]++;
  return sizes;
}

export function directorySize(nameSizes: readonly number[]): number {
  return nameSizes.reduce((sum, size) => sum + FILE_METADATA.bytes + size, FILE_HEADER.bytes);
}

/** The exact size of the file that `writeContainer` makes of these grids without a codec. */
export function containerSize(
  grids: readonly { readonly name: string; readonly size: number }[],
  { magic }: { readonly magic?: Magic } = {},
): number {
  const directory = directorySize(
    nameSizes(
      grids.map(({ name }) => name),
      magic,
    ),
  );
  return grids.reduce((sum, { size }, index) => sum + storedSize(size, index, magic), directory);
}
