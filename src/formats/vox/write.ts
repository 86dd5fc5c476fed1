import { asBytes } from '../../base/binary';
import '../../base/disposable';
import { CapacityError } from '../../base/errors';
import { formatCount } from '../../base/format';
import { Progress, streamOf, type StreamOptions } from '../../base/streams';
import { AXES, type Box, extentOf, moveBox, unionOfBoxes, vec3, ZERO } from '../../base/vec3';
import { NO_COLOR } from '../../model/channel';
import { type Affine, composed, IDENTITY, indicesToWorld, inverted, worldBox } from '../../model/placement';
import { readChannel } from '../../tree/channels/channel';
import { downloadLeaves } from '../../tree/download';
import type { Grid } from '../../tree/grid';
import { ByteWriter } from '../bytes/byte-writer';
import type { Exporter } from '../exported';
import { turnedUp, type UpAxis } from '../volume/up-axis';
import { FRAME_KEY } from './chunks';
import { modelsOf, type PlacedModel } from './models';
import { PALETTE_KEY, paletteFor, paletteIn } from './palette';
import { solidsOf } from './solids';

const VERSION = 150;
/** That is 64 models along each axis. */
const MAX_EXTENT = 2 ** 14;
/** MagicaVoxel's world reaches this far from its origin. */
const WORLD_REACH = 1000;

function chunk(id: string, content: ByteWriter, furtherBytes = 0, childBytes = 0): Uint8Array {
  return new ByteWriter()
    .text(id)
    .int32(content.length + furtherBytes, childBytes)
    .bytes(content.take())
    .take();
}

function withAttributes(out: ByteWriter, attributes: Record<string, string> = {}): ByteWriter {
  const entries = Object.entries(attributes);
  return entries.flat().reduce((writer, text) => writer.sizedText(text), out.int32(entries.length));
}

/** A group at the top, with a named part for each grid: its model, or a group of its models. */
function sceneChunks(parts: readonly { name: string; models: readonly PlacedModel[] }[], frame: string): Uint8Array[] {
  const nodes: Uint8Array[] = [];
  let modelCount = 0;
  function node(id: string, attributes: Record<string, string>, fill: (out: ByteWriter) => ByteWriter): number {
    const number = nodes.push(new Uint8Array()) - 1;
    nodes[number] = chunk(id, fill(withAttributes(new ByteWriter().int32(number), attributes)));
    return number;
  }
  const transform = (attributes: Record<string, string>, child: () => number, place?: Record<string, string>) =>
    node('nTRN', attributes, (out) =>
      withAttributes(out.int32(child(), -1, FRAME_KEY in attributes ? -1 : 0, 1), place),
    );
  const group = (children: (() => number)[]) => () =>
    node('nGRP', {}, (out) => children.reduce((writer, child) => writer.int32(child()), out.int32(children.length)));
  const shape =
    (name: string, { corner, size }: PlacedModel) =>
    () =>
      transform({ _name: name }, () => node('nSHP', {}, (out) => out.int32(1, modelCount++, 0)), {
        _t: AXES.map((axis) => corner[axis] + Math.floor(size[axis] / 2)).join(' '),
      });
  const part = ({ name, models }: (typeof parts)[number]) =>
    models.length === 1
      ? shape(name, models[0])
      : () => transform({ _name: name }, group(models.map((model) => shape(name, model))));
  transform({ [FRAME_KEY]: frame }, group(parts.map(part)));
  return nodes;
}

/** The quarter turns and mirrors that stand the grid's indices up along z. Any other turn cannot be kept. */
function uprightTurn({ placement = IDENTITY }: Grid, from: UpAxis): Affine {
  const largest = Math.max(...placement.matrix.map(Math.abs));
  const signs = placement.matrix.map((entry) => (Math.abs(entry) > 1e-9 * largest ? Math.sign(entry) : 0));
  const matrix = signs.filter(Boolean).length === 3 ? signs : IDENTITY.matrix;
  return turnedUp({ matrix, translation: ZERO }, { from, to: 'z' });
}

/** A scene that lies outside MagicaVoxel's world is stood on the middle of its ground. */
function shiftIntoWorld({ min, max }: Box) {
  if ([...min, ...max].every((index) => Math.abs(index) < WORLD_REACH)) return ZERO;
  return vec3((axis) => 0 - (axis === 2 ? min[axis] : Math.floor((min[axis] + max[axis]) / 2)));
}

export const voxFile: Exporter = async (gpu, items, { signal }) => {
  using owned = new DisposableStack();
  const grids = await solidsOf(
    { gpu, owned, signal },
    items.map(({ grid }) => grid),
  );
  const [{ up = 'z' }] = items;
  const [{ lattice, placement }] = grids;
  const turn = uprightTurn(grids[0], up);
  const boxes = grids.map(({ bounds }) => bounds && worldBox(turn, bounds));
  const whole = unionOfBoxes(boxes) ?? { min: ZERO, max: ZERO };
  const across = extentOf(whole) + 1;
  if (across > MAX_EXTENT) {
    const message = `This is ${formatCount(across)} voxels across, and a .vox file may be ${formatCount(MAX_EXTENT)}.`;
    throw new CapacityError(`${message} Use larger voxels.`, (across / MAX_EXTENT) ** 3);
  }
  const toScene = { ...turn, translation: shiftIntoWorld(whole) };

  const colors: Uint32Array[] = [];
  for (const grid of grids)
    colors.push(grid.colors ? ((await readChannel(gpu, grid.colors)) as Uint32Array) : Uint32Array.of(NO_COLOR));
  const palette = paletteFor(colors, paletteIn(items[0].grid.metadata?.[PALETTE_KEY]));
  const parts = [];
  for (const [index, { topology }] of grids.entries()) {
    const [own, box] = [colors[index], moveBox(boxes[index], toScene.translation)];
    const indexAt = (rank: number) => palette.indexOf(own[rank % own.length]);
    if (box)
      parts.push({
        name: items[index].name,
        models: modelsOf(await downloadLeaves(gpu, topology), toScene, box, indexAt),
      });
  }
  // MagicaVoxel opens no file without a model.
  if (parts.length === 0)
    parts.push({
      name: items[0].name,
      models: [{ corner: ZERO, size: vec3(() => 1), voxels: new Uint32Array(), count: 0 }],
    });

  const toWorld = composed(indicesToWorld({ lattice, placement }), inverted(toScene));
  const body = [
    ...parts
      .flatMap(({ models }) => models)
      .flatMap(({ size, voxels, count }) => [
        chunk('SIZE', new ByteWriter().int32(...size)),
        chunk('XYZI', new ByteWriter().int32(count), 4 * count),
        asBytes(voxels.subarray(0, count)),
      ]),
    ...sceneChunks(parts, [up, ...toWorld.matrix, ...toWorld.translation].join(' ')),
    chunk('LAYR', withAttributes(new ByteWriter().int32(0)).int32(-1)),
    chunk('RGBA', new ByteWriter().int32(...palette.colors.subarray(1), 0)),
  ];
  const bodyBytes = body.reduce((total, { length }) => total + length, 0);
  const head = new ByteWriter()
    .text('VOX ')
    .int32(VERSION)
    .bytes(chunk('MAIN', new ByteWriter(), 0, bodyBytes))
    .take();
  async function* chunks(options: StreamOptions = {}) {
    const progress = new Progress(head.length + bodyBytes, options);
    for (const bytes of [head, ...body]) {
      progress.add(bytes.length);
      yield bytes;
    }
  }
  const isBeyond = across > 2 * WORLD_REACH;
  return {
    size: head.length + bodyBytes,
    losses: palette.isExact ? [] : ['A .vox file has 255 colours, so each voxel gets a near one.'],
    notices: isBeyond
      ? [`MagicaVoxel shows only ${formatCount(2 * WORLD_REACH)} of the ${formatCount(across)} voxels across.`]
      : [],
    stream: (options) => streamOf(chunks(options)),
  };
};
