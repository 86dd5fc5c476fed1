import { subtractTopology } from '../../tree/sets/boolean';
import { subtractLayers } from '../../tree/tiles/layers';
import { defineStep } from '../definition';
import { orLevelSet } from '../level-set/dispatch';
import { masking, OTHER } from '../operand';

/** The voxels of the first grid, with its channels, that the other lacks. */
export const difference = orLevelSet((all) => all.difference, masking(subtractTopology, subtractLayers));

export const differenceStep = defineStep({
  label: 'Difference',
  help: 'Remove the voxels of another grid',
  group: 'combine',
  parameters: OTHER,
  bearing: () => 'byPlace',
  apply: ({ gpu, signal, operand }, grid, { other }) => difference(gpu, grid, operand(other), { signal }),
  methods: { difference },
});
