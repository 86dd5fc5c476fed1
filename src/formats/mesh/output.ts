import { isLevelSet } from '../../model/channel';
import type { OutputDefinition } from '../definition';

/** What the formats that hold a mesh with colours have in common. */
export const MESH_OUTPUT = {
  options: ['mesh', 'iso', 'triangles', 'up'],
  channels: () => ['color'],
  // Values that say where the surface is have done their work.
  keeps: ({ iso }, { grid }) =>
    iso !== null || isLevelSet(grid.own)
      ? ['paint', 'placement', 'values', 'inactive', 'precision']
      : ['paint', 'placement'],
} satisfies Omit<OutputDefinition, 'prepare'>;
