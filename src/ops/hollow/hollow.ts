import { ZERO } from '../../base/vec3';
import { Gpu } from '../../gpu/gpu';
import { subset } from '../../tree/channels/follow';
import { Grid } from '../../tree/grid';
import { subtractTopology } from '../../tree/sets/boolean';
import { erodeTopology, MAX_PADDING, neighbourStencils } from '../../tree/sets/morphology';
import type { Cancellable } from '../../tree/source';
import { Topology } from '../../tree/topology';
import { defineStep } from '../definition';

/** Keeps the voxels within `thickness` of the outside, corners included. */
export async function hollow(
  gpu: Gpu,
  grid: Grid,
  options: { readonly thickness?: number } & Cancellable = {},
): Promise<Grid> {
  const build = async (source: Topology) => {
    using core = await erodeTopology(gpu, source, neighbourStencils(26, options.thickness), options);
    return await subtractTopology(gpu, source, { topology: core, offset: ZERO }, options);
  };
  return subset(gpu, grid, build, options);
}

export const hollowStep = defineStep({
  label: 'Hollow',
  help: 'Keep a shell of the given thickness',
  group: 'shape',
  parameters: { thickness: { kind: 'integer', label: 'Thickness', default: 1, min: 1, max: MAX_PADDING } },
  apply: ({ gpu, signal }, grid, values) => hollow(gpu, grid, { ...values, signal }),
  methods: { hollow },
});
