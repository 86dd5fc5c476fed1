import { asBytes } from '../../../base/binary';
import type { ByteSource } from '../../../base/bytes';
import { InputError } from '../../../base/errors';
import { formatCount } from '../../../base/format';
import { AXES, vec3 } from '../../../base/vec3';
import type { LeafGrid } from '../../../model/leaf-grid';
import { placedBy } from '../../../model/placement';
import type { PointSource } from '../../../model/points';
import { voxelIndices } from '../../../tree/voxel-indices';
import { attributeTable } from '../../decode/attributes';
import { attributesOf, findRoles, shapeOf } from '../../decode/fields';
import { type Column, readColumn, SCALAR_BYTES } from '../../decode/scalars';
import type { FixedField } from '../../points/fixed-fields';
import { pointSource } from '../../points/pipeline';
import { planarJobs, samplePlanes } from '../../points/records';
import { isNamedAsColor } from '../../volume/names';
import { affineOf } from '../../volume/transform';
import { vectorTypeOf } from '../../volume/vector-types';
import type { StoredBlindBlock } from '../header';
import type { StoredGrid } from '../open';
import { TYPE_INFO } from '../types';
import { pointArrays, type PointGridFile } from './arrays';

const POSITION_BYTES = 24;
/** An offset on a voxel's face is taken this far inside, so that rounding cannot put its point into the next voxel. */
const INSET = 2 ** -22;
const LARGEST_CODES: Partial<Record<Column['type'], number>> = { u8: 255, u16: 65535 };

function fieldsOf({ name, dataType, offset, valueSize: stride }: StoredBlindBlock): FixedField[] {
  const { scalar: type, components } = TYPE_INFO[dataType];
  if (type === 'bf16') return [];
  const isNormal = components === 3 && vectorTypeOf(name) === 'covariant normalize';
  return Array.from({ length: components }, (_, part) => ({
    ...(components === 1
      ? { name }
      : isNormal
        ? { name: `n${'xyz'[part]}` }
        : { name: `${name}_${part}`, partOf: name }),
    type,
    offset: offset + part * SCALAR_BYTES[type],
    stride,
  }));
}

/** The voxel of each point, which must be asked for by its number. Points follow their voxels' order. */
function voxelFinder(voxels: LeafGrid, points: number): (point: number) => Int32Array {
  let total = 0;
  const ends = Float64Array.from(voxels.channels[0].values, (count) => (total += count));
  if (total !== points)
    throw new InputError(`the grid has ${formatCount(points)} points, and its voxels ${formatCount(total)}`);
  const [indices] = voxelIndices(voxels, ends.length);
  let rank = 0;
  return (point) => {
    while (ends[rank] <= point) rank++;
    while (rank > 0 && ends[rank - 1] > point) rank--;
    return indices.subarray(3 * rank, 3 * rank + 3);
  };
}

/** The grid's bytes, followed by its points' places in the world as a plane of float64 for each axis. */
function withWorldPlanes(grid: StoredGrid, block: StoredBlindBlock, voxels: LeafGrid): ByteSource {
  const { offset, valueCount: points, valueSize, semantic } = block;
  const transform = affineOf(grid.header);
  const fields = fieldsOf(block);
  const largest = LARGEST_CODES[fields[0].type];
  let voxelOf: ReturnType<typeof voxelFinder> | undefined;
  async function plane(axis: number, first: number, count: number): Promise<Float64Array> {
    const bytes = await grid.read(offset + first * valueSize, count * valueSize);
    const stored = fields.map((field) => {
      const values = new Float64Array(count);
      readColumn(
        new DataView(bytes.buffer, bytes.byteOffset),
        { ...field, offset: field.offset - offset },
        0,
        count,
        values,
      );
      return values;
    });
    return stored[axis].map((_, at) => {
      const voxel = semantic === 'GridCoords' ? undefined : (voxelOf ??= voxelFinder(voxels, points))(first + at);
      const index = vec3((along) => {
        const value = largest ? stored[along][at] / largest - 0.5 : stored[along][at];
        return voxel ? voxel[along] + (Math.abs(value) === 0.5 ? value - Math.sign(value) * INSET : value) : value;
      });
      return placedBy(transform, index)[axis];
    });
  }
  return {
    size: grid.size + points * POSITION_BYTES,
    async read(start, length) {
      if (start < grid.size) return grid.read(start, length);
      const number = (start - grid.size) / 8;
      return asBytes(await plane(Math.floor(number / points), number % points, length / 8));
    },
  };
}

/**
 * The points of a point grid with their attributes, unless it has only their numbers.
 * @param voxels What the grid opened as.
 */
export async function storedPoints(grid: StoredGrid, voxels: LeafGrid): Promise<PointSource | undefined> {
  const { positions, attributes: arrays } = pointArrays(grid.header);
  if (!positions?.valueCount) return undefined;
  const records = positions.valueCount;
  const isWorld = positions.semantic === 'WorldCoords';
  const source = isWorld ? grid : withWorldPlanes(grid, positions, voxels);
  const [x, y, z] = AXES.map((axis): FixedField => {
    const plane = { type: 'f64', offset: grid.size + 8 * axis * records, stride: 8 } as const;
    return { ...(isWorld ? fieldsOf(positions)[axis] : plane), name: 'xyz'[axis] };
  });
  const fields = arrays.flatMap(fieldsOf);
  const roles = { ...findRoles(fields), x, y, z };
  const { attributes, pick } = attributeTable(fields, roles);
  // Such colours stay attributes too, because a point's own have only 16 bits.
  const [red, green, blue] = fields.filter(({ partOf }) => partOf && isNamedAsColor(partOf));
  const columns = { ...roles, ...(blue && { red, green, blue }) };
  const layout = { ...(await shapeOf(columns, (colors) => samplePlanes(source, colors, records))), columns };
  const file = {
    info: { format: 'NanoVDB points', records, ...attributesOf(columns), attributes, notices: [] },
    stored: { file: { format: 'nvdb', grid } satisfies PointGridFile, recordBytes: 0 },
    jobs: (wanted: readonly string[]) => planarJobs(source, records, { ...layout, extras: pick(wanted) }),
  };
  return pointSource(grid.fileName ?? grid.header.name, file, source.size);
}
