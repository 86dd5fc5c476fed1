// What each operation on voxels does to a level set. See `orLevelSet`.
import '../../base/disposable';
import { type Box, product, vec3 } from '../../base/vec3';
import type { Gpu } from '../../gpu/gpu';
import { isLevelSet } from '../../model/channel';
import { changedLattice, type Lattice } from '../../model/lattice';
import type { Grid } from '../../tree/grid';
import { bare } from '../../tree/layer';
import { checkedFactor, coarseLattice, fineLattice } from '../../tree/sets/rescale';
import type { Cancellable } from '../../tree/source';
import { subtractLayers } from '../../tree/tiles/layers';
import { kept } from '../../tree/tiles/work';
import { checkEdit } from '../edit/check';
import type { Edit } from '../edit/types';
import type { Connectivity } from '../islands/islands';
import type { Scaling } from '../scaling';
import type { Shape } from '../shape';
import { bandOf } from './band';
import { type BooleanKind, combine } from './boolean';
import { aroundRegion, toFog, toLevelSet, toMask } from './convert';
import type { ForLevelSets } from './dispatch';
import { spreadBy } from './morphology';
import { onBand } from './on-band';
import { type Change, inTurn } from './rebuild';
import { besideRegion } from './regions';
import { resampleBand } from './resample';
import { reshapeSelected, sculpt } from './sculpt';
import { cropBand } from './solids';

function spreading(...erodes: boolean[]): ForLevelSets<[Grid, Shape & Cancellable]> {
  return () => (gpu, grid, options) =>
    onBand(
      gpu,
      grid,
      options,
      ...erodes.map(
        (each): Change =>
          (band) =>
            spreadBy(gpu, band, options, each, options),
      ),
    );
}

export const dilate = spreading(false);
export const erode = spreading(true);
export const open = spreading(true, false);
export const close = spreading(false, true);

export const hollow: ForLevelSets<[Grid, ({ readonly thickness?: number } & Cancellable)?]> =
  () =>
  (gpu, grid, { thickness: steps = 1, signal } = {}) =>
    onBand(gpu, grid, { signal }, async (band) => {
      using shape = band.with({ channels: band.channels.filter(({ isOwn }) => isOwn) });
      using core = await spreadBy(gpu, shape, { neighbours: 26, steps }, true, { signal });
      return await combine(gpu, 'difference', band, core, { signal });
    });

function combinedWith(gpu: Gpu, kind: BooleanKind, other: Grid, options: Cancellable): Change {
  return async (band) => {
    using operand = await toLevelSet(gpu, other, { signal: options.signal });
    return await combine(gpu, kind, band, operand, options);
  };
}

/** A grid that has other values of its own stays what it is, and takes a level set as a fog. */
export const union: ForLevelSets<[readonly Grid[], Cancellable?]> =
  (ofVoxels) =>
  async (gpu, [first, ...others], options = {}) => {
    if (others.length === 0) return first.share();
    if (!first.own || isLevelSet(first.own))
      return onBand(gpu, first, options, ...others.map((other) => combinedWith(gpu, 'union', other, options)));
    using stack = new DisposableStack();
    const fogs = [first];
    for (const other of others) fogs.push(isLevelSet(other.own) ? stack.use(await toFog(gpu, other, options)) : other);
    return await ofVoxels(gpu, fogs, options);
  };

/** Any other grid stays what it is, and is masked by the inside of the level set. */
function masking(kind: BooleanKind): ForLevelSets<[Grid, Grid, Cancellable?]> {
  return (ofVoxels) =>
    async (gpu, grid, other, options = {}) => {
      if (isLevelSet(grid.own)) return onBand(gpu, grid, options, combinedWith(gpu, kind, other, options));
      using mask = await toMask(gpu, other, options);
      return await ofVoxels(gpu, grid, mask, options);
    };
}

export const difference = masking('difference');
export const intersection = masking('intersection');

export const clip: ForLevelSets<[Grid, Box & { readonly space?: 'world' | 'index' } & Cancellable]> =
  () => (gpu, grid, options) =>
    onBand(gpu, grid, options, (band) => cropBand(gpu, band, options, options.space ?? 'world', options));

const onto =
  (gpu: Gpu, frame: Pick<Grid, 'lattice' | 'placement'>, options: Cancellable): Change =>
  (band) =>
    resampleBand(gpu, band, frame, bandOf(band).width, options);

const relaid = (gpu: Gpu, grid: Grid, lattice: Lattice, options: Cancellable) =>
  onBand(gpu, grid, options, onto(gpu, { lattice, placement: grid.placement }, options));

export const resampleOnto: ForLevelSets<[Grid, Pick<Grid, 'lattice' | 'placement'>, Cancellable?]> =
  () =>
  (gpu, grid, target, { signal } = {}) =>
    inTurn(grid, [(given) => toLevelSet(gpu, given, { signal }), onto(gpu, target, { signal })]);

function rescaling(latticeOf: typeof fineLattice): ForLevelSets<[Grid, Scaling]> {
  return () => async (gpu, grid, options) => {
    const factor = checkedFactor(options.factor);
    return product(factor) === 1 ? grid.share() : relaid(gpu, grid, latticeOf(grid.lattice, factor), options);
  };
}

export const coarsen = rescaling((lattice, factor) => coarseLattice(lattice, factor).lattice);
export const refine = rescaling(fineLattice);

/** The same surface, sampled at the corners of the voxels. */
export const dual: ForLevelSets<[Grid, Cancellable?]> =
  () =>
  (gpu, grid, options = {}) => {
    const { anchor, voxelSize } = grid.lattice;
    const corners = changedLattice(grid.lattice, { anchor: vec3((axis) => anchor[axis] - voxelSize[axis] / 2) });
    return relaid(gpu, grid, corners, options);
  };

/** An island's size is the number of voxels inside it. */
export const removeIslands: ForLevelSets<[Grid, { readonly minVoxels: number } & Connectivity]> =
  (ofVoxels) => (gpu, grid, options) =>
    onBand(gpu, grid, options, async (band) => {
      using owned = new DisposableStack();
      const work = { gpu, owned, signal: options.signal };
      const solid = await kept(
        work,
        toMask(gpu, owned.use(band.with({ lattice: { ...band.lattice, pinned: true } })), work),
      );
      const large = await kept(work, ofVoxels(gpu, solid, options));
      const small = await subtractLayers(work, solid.layers, large.layers);
      if (large.voxelCount === solid.voxelCount) return band.share();
      // Their surfaces lie within a voxel of their insides.
      const region = [bare(1, await besideRegion(work, small, large.layers, 26)), ...small];
      return await combine(
        gpu,
        'difference',
        band,
        await kept(work, aroundRegion(work, region, band, bandOf(band).width)),
        work,
      );
    });

export const applyEdits: ForLevelSets<[Grid, readonly Edit[], Cancellable?]> =
  (ofVoxels) =>
  (gpu, grid, edits, options = {}) => {
    edits.forEach((edit) => checkEdit(edit));
    const changeOf = (edit: Edit): Change => {
      switch (edit.kind) {
        case 'paint':
        case 'fill':
          return (current) => ofVoxels(gpu, current, [edit], options);
        case 'crop':
          return (current) => onBand(gpu, current, options, (band) => cropBand(gpu, band, edit, 'world', options));
        case 'add':
        case 'erase':
        case 'smooth':
          return (current) => onBand(gpu, current, options, (band) => sculpt(gpu, band, edit, options));
        default:
          return (current) => onBand(gpu, current, options, (band) => reshapeSelected(gpu, band, edit, options));
      }
    };
    return inTurn(grid, edits.map(changeOf));
  };
