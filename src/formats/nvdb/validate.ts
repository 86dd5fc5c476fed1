import { viewOf } from '../../base/binary';
import { InputError } from '../../base/errors';
import { formatCount } from '../../base/format';
import type { StreamOptions } from '../../base/streams';
import { AXES, type Box } from '../../base/vec3';
import { type Affine, IDENTITY, worldBox } from '../../model/placement';
import { affineOf } from '../volume/transform';
import { getIndexBox } from './binary';
import { dataBlocks, findMetadata, TENSOR_PREFIX } from './blind-channels';
import { headChecksum, tailChecksumMatches } from './checksum';
import { type GridBytes, nameKey } from './container';
import { GridError, type GridHeader, readGridHeader } from './header';
import { storedSections } from './inspect';
import type { DirectoryEntry, NvdbFile } from './open';
import { ALIGNMENT, FILE_METADATA, GRID } from './structs';
import { sameBox, type Survey, surveyTree } from './survey';
import {
  formatVersion,
  GRID_CLASSES,
  GRID_FLAGS,
  type GridClass,
  type GridType,
  isIndexType,
  TYPE_INFO,
} from './types';

export interface Check {
  readonly name: GridError['check'] | 'alignment' | 'bounding boxes' | 'indices' | 'checksum' | 'directory' | 'data';
  readonly ok: boolean;
  /** What was found, or what is wrong. It may quote names from the file. */
  readonly detail: string;
}

const FVDB_HABIT = "which is fVDB's habit and does no harm";

function check(name: Check['name'], fault: string | undefined, found: string): Check {
  return { name, ok: fault === undefined, detail: fault ?? found };
}

const isReal = (type: GridType, components: (count: number) => boolean) =>
  TYPE_INFO[type].scalar.startsWith('f') && components(TYPE_INFO[type].components);
const isRealScalar = (type: GridType) => isReal(type, (count) => count === 1);
const holdsPoints = (type: GridType) => type === 'Point' || type === 'UInt32';

/** The classes that NanoVDB allows only with some types. */
const SUITS_CLASS: Partial<Record<GridClass, (type: GridType) => boolean>> = {
  LevelSet: isRealScalar,
  FogVolume: isRealScalar,
  Staggered: (type) => isReal(type, (count) => count > 1),
  PointIndex: holdsPoints,
  PointData: holdsPoints,
  Topology: (type) => type === 'Mask',
  IndexGrid: isIndexType,
};

function headerFault(header: GridHeader, isFvdb: boolean): string | undefined {
  const { index, count, type, gridClass, map } = header;
  const classCode = viewOf(header.bytes).getUint32(GRID.gridClass, true);
  if (index >= count) return `it is grid ${index + 1} of ${count}`;
  if (classCode >= GRID_CLASSES.length) return `its class (${classCode}) is unknown`;
  // fVDB leaves the class of its index grid on a grid of values that it makes from it.
  if (SUITS_CLASS[gridClass]?.(type) === false && !(isFvdb && gridClass === 'IndexGrid'))
    return `a grid of class ${gridClass} cannot have type ${type}`;
  return map.every(Number.isFinite) ? undefined : 'its transform is not finite';
}

function countFault(header: GridHeader, survey: Survey): string | undefined {
  const wrong = (['uppers', 'lowers', 'leaves', 'voxels'] as const).find((key) => header[key] !== survey[key]);
  if (wrong) return `it claims ${header[wrong]} ${wrong} and has ${survey[wrong]}`;
  if (header.type === 'Point' && survey.points !== header.valueCount)
    return `it claims ${header.valueCount} points and has ${survey.points}`;
  // For years NanoVDB's CUDA builders stored the node counts in place of the tile counts.
  const accepted = [survey.activeTiles, [survey.leaves, survey.lowers, survey.uppers]].map(String);
  return accepted.includes(String(header.activeTiles))
    ? undefined
    : `it claims ${header.activeTiles.join('+')} active tiles and has ${survey.activeTiles.join('+')}`;
}

function hasWorldBox(header: GridHeader, transform: Affine, bounds: Box): boolean {
  const view = viewOf(header.bytes);
  // Releases differ in whether the box ends at the last voxel or the next.
  return [1, 0].some((beyond) => {
    const { min, max } = worldBox(transform, bounds, 0, beyond);
    return AXES.every((axis) => {
      const tolerance = 1e-6 * (max[axis] - min[axis]) + 1e-12 * Math.abs(min[axis]);
      return [min, max].every(
        (corner, side) =>
          Math.abs(view.getFloat64(GRID.worldBox + 24 * side + 8 * axis, true) - corner[axis]) <= tolerance,
      );
    });
  });
}

/** fVDB builds a grid with voxels of size 1, and writes its own transform and name into the finished header. */
async function isFromFvdb(grid: GridBytes, header: GridHeader): Promise<boolean> {
  const { type, blind, indexBounds: bounds } = header;
  if (blind.some(({ name }) => name.startsWith(TENSOR_PREFIX))) return !(await findMetadata(grid, header));
  if (!isIndexType(type) || !bounds) return false;
  return hasWorldBox(header, IDENTITY, bounds) && !hasWorldBox(header, affineOf(header), bounds);
}

function boundsCheck(header: GridHeader, { bounds, faults }: Survey, isFvdb: boolean): Check {
  const name = 'bounding boxes';
  if (faults.bounds || !(header.flags & GRID_FLAGS.bounds)) return check(name, faults.bounds, 'not stored');
  if (!sameBox(header.indexBounds, bounds)) return check(name, "the root's box is not that of the active voxels", '');
  if (!bounds || hasWorldBox(header, affineOf(header), bounds))
    return check(name, undefined, 'each fits its active voxels');
  const fault =
    isFvdb && hasWorldBox(header, IDENTITY, bounds) ? undefined : 'the world box is not that of the active voxels';
  return check(name, fault, `the world box is stale, ${FVDB_HABIT}`);
}

async function checksumCheck(
  grid: GridBytes,
  header: GridHeader,
  isFvdb: boolean,
  signal?: AbortSignal,
): Promise<Check> {
  const { mode, head } = header.checksum;
  const isStale = mode !== 'none' && head !== (await headChecksum(grid, header));
  if (isStale && !isFvdb) return check('checksum', 'the header does not match its checksum', '');
  const matches = mode !== 'full' || (await tailChecksumMatches(grid, header, signal));
  const fault = matches ? undefined : 'the nodes and blind data do not match their checksum';
  return check('checksum', fault, isStale ? `${mode}; that of the header is stale, ${FVDB_HABIT}` : mode);
}

async function* checksOf(grid: GridBytes, options: StreamOptions): AsyncGenerator<Check> {
  const header = await readGridHeader(grid);
  const isFvdb = await isFromFvdb(grid, header);
  yield check('magic', undefined, new TextDecoder().decode(header.bytes.subarray(0, GRID.headChecksum)));
  yield check('version', undefined, formatVersion(header.version));
  yield check(
    'header',
    headerFault(header, isFvdb),
    `${header.type}, ${header.gridClass}, grid ${header.index + 1} of ${header.count}`,
  );

  const sections = storedSections(header);
  const misaligned = [...sections, { name: 'the end', offset: header.size }].find(({ offset }) => offset % ALIGNMENT);
  yield check(
    'alignment',
    misaligned && `${misaligned.name} at offset ${misaligned.offset} is not on a multiple of 32`,
    'every section and the size are multiples of 32',
  );

  const survey = await surveyTree(grid, header, options);
  const overlapping = sections.find(({ padding, size }) => padding < 0 || size < 0);
  yield check(
    'offsets',
    overlapping ? `${overlapping.name} overlaps the next section` : survey.faults.offsets,
    'every node lies in its section',
  );
  yield check(
    'counts',
    countFault(header, survey),
    `${formatCount(survey.voxels)} voxels in ${formatCount(survey.leaves)} leaves`,
  );
  yield boundsCheck(header, survey, isFvdb);
  if (header.type === 'OnIndex' || header.type === 'Point') {
    const arrays =
      header.type === 'Point'
        ? dataBlocks(header)
        : header.blind.filter(({ dataClass }) => dataClass === 'ChannelArray');
    const short = arrays.find(({ valueCount }) => valueCount < header.valueCount);
    const fault = short
      ? `${short.name} has ${short.valueCount} of ${header.valueCount} values`
      : survey.faults.indices;
    yield check('indices', fault, `${formatCount(header.valueCount)} ${header.type === 'Point' ? 'points' : 'values'}`);
  }
  yield await checksumCheck(grid, header, isFvdb, options.signal);
}

/** Checks a grid's real bytes. A fault that makes them unsafe to follow ends the list. */
export async function validate(grid: GridBytes, options: StreamOptions = {}): Promise<Check[]> {
  const checks = [];
  try {
    for await (const result of checksOf(grid, options)) checks.push(result);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    checks.push(check(error instanceof GridError ? error.check : 'data', error.message, ''));
  }
  return checks;
}

function directoryFault(header: GridHeader, entry: DirectoryEntry): string | undefined {
  const view = viewOf(entry.bytes);
  if (entry.name !== header.name) return 'it lists the grid under another name';
  if (view.getBigUint64(FILE_METADATA.nameKey, true) !== nameKey(new TextEncoder().encode(entry.name)))
    return "the name's key is wrong, so older readers cannot find the grid";
  const fields = [
    ['type', 4],
    ['gridClass', 4],
    ['voxels', 8],
    ['nodeCounts', 12],
  ] as const;
  const wrong = fields.find(([field, length]) =>
    entry.bytes
      .subarray(FILE_METADATA[field], FILE_METADATA[field] + length)
      .some((byte, at) => byte !== header.bytes[GRID[field] + at]),
  );
  if (wrong) return `its ${wrong[0]} differs from the grid's`;
  if (!sameBox(getIndexBox(view, FILE_METADATA.indexBox), header.indexBounds)) return "its box differs from the grid's";
  return undefined;
}

export interface GridValidation {
  readonly name: string;
  readonly ok: boolean;
  readonly checks: readonly Check[];
}

/** Checks each grid, and its record in the file's directory. */
export async function validateFile(
  { grids }: NvdbFile,
  { signal, onProgress }: StreamOptions = {},
): Promise<GridValidation[]> {
  const results = [];
  for (const [index, grid] of grids.entries()) {
    const checks = await validate(grid, {
      signal,
      onProgress: (share) => onProgress?.((index + share) / grids.length),
    });
    if (grid.entry) checks.push(check('directory', directoryFault(grid.header, grid.entry), 'agrees with the grid'));
    results.push({ name: grid.header.name, ok: checks.every(({ ok }) => ok), checks });
  }
  return results;
}
