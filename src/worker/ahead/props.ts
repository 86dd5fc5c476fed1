import type { Input } from '../../engine/plain';

const CORNERS = Array.from({ length: 8 }, (_, corner) => [0, 1, 2].map((axis) => 10 + 4 * ((corner >> axis) & 1)));
const SIDES = ['0 2 3 1', '4 5 7 6', '0 1 5 4', '2 6 7 3', '0 4 6 2', '1 3 7 5'];
const BLOCK = Array.from({ length: 125 }, (_, at) => [1, 5, 25].map((stride) => 10 + (Math.floor(at / stride) % 5)));

interface Content {
  readonly type?: 'int' | 'float' | 'double';
  /** Each has the same value throughout. */
  readonly attributes?: readonly string[];
  readonly faces?: readonly string[];
}

function plyOf(positions: readonly number[][], { type = 'float', attributes = [], faces = [] }: Content): Input {
  const lines = [
    'ply\nformat ascii 1.0',
    `element vertex ${positions.length}`,
    ...['x', 'y', 'z'].map((axis) => `property ${type} ${axis}`),
    ...attributes.map((name) => `property uchar ${name}`),
    ...(faces.length > 0 ? [`element face ${faces.length}`, 'property list uchar int vertex_indices'] : []),
    'end_header',
    ...positions.map((position) => [...position, ...attributes.map(() => 2)].join(' ')),
    ...faces.map((corners) => `4 ${corners}`),
  ];
  return { name: 'cube.ply', bytes: new TextEncoder().encode(`${lines.join('\n')}\n`) };
}

const COLOR = ['red', 'green', 'blue'];
const SCANNED = [...COLOR, 'intensity', 'classification'];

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
