import { filterClasses } from '../../ops/classes/filter';
import { keepLeastPoints } from '../../ops/least-points/keep';
import { checkEdit } from '../../ops/edit/check';
import { type Edit, onlyRemovesVoxels } from '../../ops/edit/types';
import { createLattice } from '../../model/lattice';
import * as operations from '../../ops/operations';
import { MAX_PADDING } from '../../tree/sets/morphology';
import { MAX_FACTOR } from '../../tree/sets/rescale';
import { defineStep } from '../../ops/definition';

const BOX = {
  min: { kind: 'perAxis', label: 'Min', default: -1, min: -MAX_PADDING, max: 0, required: true },
  max: { kind: 'perAxis', label: 'Max', default: 1, min: 0, max: MAX_PADDING, required: true },
} as const;

const NEIGHBOURS = {
  neighbours: { kind: 'choice', label: 'Neighbours', default: 26, options: [6, 18, 26] },
  steps: { kind: 'integer', label: 'Steps', default: 1, min: 0, max: MAX_PADDING },
} as const;

const FACTOR = { factor: { kind: 'perAxis', label: 'Factor', default: 2, min: 1, max: MAX_FACTOR } } as const;
const OTHER = { other: { kind: 'grid', label: 'Other grid', default: '', required: true } } as const;

const CLASSES = {
  classes: { kind: 'integers', label: 'Classes', default: [2], min: 0, max: 65535, required: true },
} as const;

const NO_EDIT: Edit = { kind: 'delete', selection: [] };

const addsVoxels = () => 'addsVoxels' as const;
const changesLattice = () => 'changesLattice' as const;

/** Every operation of the engine. The command line, project files and the page's forms all read this table. */
export const STEPS = {
  pad: defineStep({
    label: 'Pad',
    help: 'Add the box from min to max around every voxel',
    group: 'shape',
    parameters: BOX,
    effect: ({ min, max }) => ([min, max].flat().some(Boolean) ? 'addsVoxels' : undefined),
    apply: ({ gpu, signal }, grid, values) => operations.dilate(gpu, grid, { ...values, signal }),
  }),
  erode: defineStep({
    label: 'Erode',
    help: 'Keep the voxels whose whole box from min to max is active',
    group: 'shape',
    parameters: BOX,
    apply: ({ gpu, signal }, grid, values) => operations.erode(gpu, grid, { ...values, signal }),
  }),
  dual: defineStep({
    label: 'Dual',
    help: 'Put a voxel on every corner, or only on those inside',
    group: 'shape',
    parameters: { excludeBorder: { kind: 'flag', label: 'Exclude border', default: false } },
    effect: changesLattice,
    apply: ({ gpu, signal }, grid, values) => operations.dual(gpu, grid, { ...values, signal }),
  }),
  dilate: defineStep({
    label: 'Dilate',
    help: 'Add the neighbours of every voxel',
    group: 'shape',
    parameters: NEIGHBOURS,
    effect: addsVoxels,
    apply: ({ gpu, signal }, grid, values) => operations.dilate(gpu, grid, { ...values, signal }),
  }),
  shrink: defineStep({
    label: 'Shrink',
    help: 'Keep the voxels that have all their neighbours',
    group: 'shape',
    alias: 'erode',
    parameters: NEIGHBOURS,
    apply: ({ gpu, signal }, grid, values) => operations.erode(gpu, grid, { ...values, signal }),
  }),
  open: defineStep({
    label: 'Open',
    help: 'Shrink, then dilate, which removes thin parts',
    group: 'shape',
    parameters: NEIGHBOURS,
    apply: ({ gpu, signal }, grid, values) => operations.open(gpu, grid, { ...values, signal }),
  }),
  close: defineStep({
    label: 'Close',
    help: 'Dilate, then shrink, which fills narrow gaps',
    group: 'shape',
    parameters: NEIGHBOURS,
    effect: addsVoxels,
    apply: ({ gpu, signal }, grid, values) => operations.close(gpu, grid, { ...values, signal }),
  }),
  hollow: defineStep({
    label: 'Hollow',
    help: 'Keep a shell of the given thickness',
    group: 'shape',
    parameters: { thickness: { kind: 'integer', label: 'Thickness', default: 1, min: 1, max: MAX_PADDING } },
    apply: ({ gpu, signal }, grid, values) => operations.hollow(gpu, grid, { ...values, signal }),
  }),
  coarsen: defineStep({
    label: 'Coarsen',
    help: 'Merge blocks of voxels into larger ones',
    group: 'resolution',
    parameters: FACTOR,
    effect: changesLattice,
    apply: ({ gpu, signal }, grid, values) => operations.coarsen(gpu, grid, { ...values, signal }),
  }),
  refine: defineStep({
    label: 'Refine',
    help: 'Split every voxel into smaller ones',
    group: 'resolution',
    parameters: FACTOR,
    effect: changesLattice,
    apply: ({ gpu, signal }, grid, values) => operations.refine(gpu, grid, { ...values, signal }),
  }),
  resample: defineStep({
    label: 'Resample',
    help: 'Move to another voxel size, with a voxel centred on the origin',
    group: 'resolution',
    parameters: { size: { kind: 'number', label: 'Voxel size', default: 1, min: 1e-30, max: 1e30, required: true } },
    effect: changesLattice,
    apply: async ({ gpu, signal }, grid, { size }) =>
      (await import('../../ops/resample/resample')).resample(gpu, grid, createLattice(size), { signal }),
  }),
  keepClasses: defineStep({
    label: 'Keep classes',
    help: 'Use only the points of these LAS classes',
    group: 'filter',
    parameters: CLASSES,
    filterPoints: (gpu, cloud, { classes }) => filterClasses(gpu, cloud, { keep: classes }),
    apply: async (_, grid) => grid.share(),
  }),
  dropClasses: defineStep({
    label: 'Drop classes',
    help: 'Leave out the points of these LAS classes',
    group: 'filter',
    parameters: { classes: { ...CLASSES.classes, default: [7, 18] } },
    filterPoints: (gpu, cloud, { classes }) => filterClasses(gpu, cloud, { drop: classes }),
    apply: async (_, grid) => grid.share(),
  }),
  leastPoints: defineStep({
    label: 'Least points',
    help: 'Keep the voxels that hold at least this many points',
    group: 'filter',
    parameters: { points: { kind: 'integer', label: 'Points', default: 2, min: 0, max: 2 ** 32 - 1, required: true } },
    needs: () => ['count'],
    apply: ({ gpu, signal }, grid, { points }) => keepLeastPoints(gpu, grid, { minPoints: points, signal }),
  }),
  removeIslands: defineStep({
    label: 'Remove islands',
    help: 'Remove connected parts with fewer voxels than this',
    group: 'filter',
    parameters: {
      voxels: { kind: 'integer', label: 'Voxels', default: 50, min: 0, max: 2 ** 32 - 1, required: true },
      neighbours: NEIGHBOURS.neighbours,
    },
    apply: async ({ gpu, signal }, grid, { voxels, neighbours }) =>
      (await import('../../ops/islands/islands')).removeIslands(gpu, grid, { minVoxels: voxels, neighbours, signal }),
  }),
  clip: defineStep({
    label: 'Crop',
    help: 'Keep the voxels whose centres lie in a box',
    group: 'filter',
    parameters: {
      min: { kind: 'position', label: 'Min', default: [0, 0, 0], required: true },
      max: { kind: 'position', label: 'Max', default: [1, 1, 1], required: true },
      space: { kind: 'choice', label: 'Units', default: 'world', options: ['world', 'index'] },
    },
    apply: ({ gpu, signal }, grid, values) => operations.clip(gpu, grid, { ...values, signal }),
  }),
  union: defineStep({
    label: 'Union',
    help: 'Add the voxels of another grid',
    group: 'combine',
    parameters: OTHER,
    effect: addsVoxels,
    apply: ({ gpu, signal, operand }, grid, { other }) => operations.union(gpu, [grid, operand(other)], { signal }),
  }),
  intersection: defineStep({
    label: 'Intersection',
    help: 'Keep the voxels that another grid has too, as with a mask',
    group: 'combine',
    alias: 'prune',
    parameters: OTHER,
    apply: ({ gpu, signal, operand }, grid, { other }) =>
      operations.intersection(gpu, grid, operand(other), { signal }),
  }),
  difference: defineStep({
    label: 'Difference',
    help: 'Remove the voxels of another grid',
    group: 'combine',
    parameters: OTHER,
    apply: ({ gpu, signal, operand }, grid, { other }) => operations.difference(gpu, grid, operand(other), { signal }),
  }),
  edit: defineStep({
    label: 'Edit',
    help: 'A brush stroke, or an action on a selection, in world units',
    group: 'edit',
    parameters: { edit: { kind: 'data', label: 'Edit', default: NO_EDIT as Edit, required: true } },
    joins: true,
    check: ({ edit }) => void checkEdit(edit),
    effect: ({ edit }) =>
      onlyRemovesVoxels(edit) ? undefined : edit.kind === 'add' || edit.kind === 'move' ? 'addsVoxels' : 'paints',
    async apply({ gpu, signal }, grid, ...steps) {
      const { applyEdits } = await import('../../ops/edit/apply');
      return applyEdits(
        gpu,
        grid,
        steps.map(({ edit }) => edit),
        { signal },
      );
    },
  }),
};
