import { InputError } from '../../base/errors';
import { gathered } from '../../base/gathered';
import { type MeshData, packColor } from '../../model/mesh';
import { ATTRIBUTE_WORDS, type ReadOptions } from '../../model/points';
import { withFaceColors } from '../../model/split-vertices';
import type { OpenedInput } from '../definition';
import { Triples } from '../mesh/triples';
import { readFaces } from './faces';

export async function readPly(opened: OpenedInput, options: ReadOptions): Promise<MeshData> {
  if (!opened.points || !opened.hasFaces) throw new InputError('has no faces');
  const { format, up, hasColor, notices } = opened.points.info;
  const positions = new Triples(Float64Array, 'vertices');
  const rgb = new Triples(Uint32Array, 'vertices');
  let isEightBit = true;
  for await (const { coordinates, attributes, records, mayBeEightBitColor } of opened.points.batches(options)) {
    const { xyz } = coordinates;
    isEightBit &&= mayBeEightBitColor === true;
    for (let record = 0; record < records; record++) {
      positions.push(xyz[record * 3], xyz[record * 3 + 1], xyz[record * 3 + 2]);
      const at = record * ATTRIBUTE_WORDS;
      if (hasColor && attributes) rgb.push(attributes[at] & 0xffff, attributes[at] >>> 16, attributes[at + 1] & 0xffff);
    }
  }
  const component = (at: number) => rgb.values[at] / (isEightBit ? 255 : 65535);
  const colors = new Uint32Array(rgb.count).map((_, vertex) =>
    packColor(component(vertex * 3), component(vertex * 3 + 1), component(vertex * 3 + 2)),
  );
  const vertices = positions.toArray();
  const { triangles, faceColors } = await readFaces(opened.bytes, vertices, options.signal);
  const mesh = { format, up, notices, positions: vertices, triangles, colors: hasColor ? colors : undefined };
  // Programs that write both kinds fill the one that is not in use with a single colour.
  if (!faceColors || colors.some((color) => color !== colors[0])) return mesh;
  if (hasColor && faceColors.every((color) => color === faceColors[0])) return mesh;
  const split = withFaceColors(triangles, vertices.length / 3, faceColors);
  return {
    ...mesh,
    positions: gathered(vertices, split.sources, 3),
    colors: split.colors,
    fileVertices: vertices.length / 3,
  };
}
