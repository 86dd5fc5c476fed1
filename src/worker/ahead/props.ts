import { asBytes } from '../../base/binary';
import type { Input } from '../../engine/plain';

const CORNERS = Array.from({ length: 8 }, (_, corner) => [0, 1, 2].map((axis) => 10 + 4 * ((corner >> axis) & 1)));
const SIDES = ['0231', '4576', '0154', '2673', '0462', '1375'];
const BLOCK = Array.from({ length: 125 }, (_, at) => [1, 5, 25].map((stride) => 10 + (Math.floor(at / stride) % 5)));

const ARRAYS = { int: Int32Array, float: Float32Array, double: Float64Array };

interface Content {
  readonly type?: keyof typeof ARRAYS;
  /** Each has the same value throughout. */
  readonly attributes?: readonly string[];
  readonly faces?: readonly string[];
}

/** Only a binary file's coordinates stay in their own type. */
function plyOf(positions: readonly number[][], { type = 'float', attributes = [], faces = [] }: Content): Input {
  const lines = [
    'ply\nformat binary_little_endian 1.0',
    `element vertex ${positions.length}`,
    ...['x', 'y', 'z'].map((axis) => `property ${type} ${axis}`),
    ...attributes.map((name) => `property uchar ${name}`),
    ...(faces.length > 0 ? [`element face ${faces.length}`, 'property list uchar uchar vertex_indices'] : []),
    'end_header\n',
  ];
  const bytes = Uint8Array.from([
    ...new TextEncoder().encode(lines.join('\n')),
    ...positions.flatMap((position) => [...asBytes(new ARRAYS[type](position)), ...attributes.map(() => 2)]),
    ...faces.flatMap((corners) => [corners.length, ...Array.from(corners, Number)]),
  ]);
  return { name: 'cube.ply', bytes };
}

const COLOR = ['red', 'green', 'blue'];
const SCANNED = [...COLOR, 'intensity', 'classification'];

const SCAN_TYPES = ['int', 'float', 'double'] as const;

/** A point far from the rest has these built and sorted as a large cloud is. */
export const SCATTERED_CLOUDS = SCAN_TYPES.flatMap((type) =>
  [SCANNED, []].map((attributes) => plyOf([[2000, 2000, 2000], ...BLOCK], { type, attributes })),
);

/** Tiny files of the kinds that people open. Each holds a cube from 10 to 14. */
export const PROPS = {
  /** In integers, as LAS and the sample are. */
  scan: plyOf(BLOCK, { type: 'int', attributes: SCANNED }),
  cloud: plyOf(BLOCK, { attributes: SCANNED }),
  survey: plyOf(BLOCK, { type: 'double', attributes: SCANNED }),
  bareCloud: plyOf(BLOCK, {}),
  mesh: plyOf(CORNERS, { faces: SIDES }),
  /** It has too many triangles to count in one workgroup. */
  fineMesh: plyOf(CORNERS, { faces: Array<string[]>(400).fill(SIDES).flat() }),
  paintedMesh: plyOf(CORNERS, { attributes: COLOR, faces: SIDES }),
};
