import type { Lattice } from '../../model/lattice';
import type { BuildModeDefinition, ModeSettings } from '../mode';
import { requireResident } from '../points/residency';

function radiusOf({ radius }: ModeSettings, { voxelSize }: Lattice): number {
  return radius ?? 2 * Math.max(...voxelSize);
}

export const spheresMode: BuildModeDefinition = {
  label: 'Spheres',
  help: 'A level set of a sphere around each point',
  uses: ['band', 'radius'],
  async fromPoints({ gpu, settings, points, reading }, lattice) {
    const { pointsToLevelSet } = await import('./spheres');
    const options = { ...reading, radius: radiusOf(settings, lattice), band: settings.band };
    return { grid: await pointsToLevelSet(gpu, points.binned ?? requireResident('A level set'), lattice, options) };
  },
  reach: (settings, lattice) => Math.ceil(radiusOf(settings, lattice) / Math.min(...lattice.voxelSize) + settings.band),
};
