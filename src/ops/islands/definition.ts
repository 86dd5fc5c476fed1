import { lazy } from '../../base/lazy';
import { defineStep } from '../definition';
import { orLevelSet } from '../level-set/dispatch';
import { NEIGHBOURS } from '../shape';

const removeIslands = orLevelSet(
  (all) => all.removeIslands,
  lazy(async () => (await import('./islands')).removeIslands),
);

export const removeIslandsStep = defineStep({
  label: 'Remove islands',
  help: 'Remove connected parts with fewer voxels than this',
  group: 'filter',
  parameters: {
    voxels: { kind: 'integer', label: 'Voxels', default: 50, min: 0, max: 2 ** 32 - 1, required: true },
    neighbours: NEIGHBOURS.neighbours,
  },
  apply: ({ gpu, signal }, grid, { voxels, neighbours }) =>
    removeIslands(gpu, grid, { minVoxels: voxels, neighbours, signal }),
  methods: { removeIslands },
});
