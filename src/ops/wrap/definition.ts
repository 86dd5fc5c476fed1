import type { BuildModeDefinition } from '../mode';
import { requireResident } from '../points/residency';
import { ballRadiusOf } from './gap';

export const wrapMode: BuildModeDefinition = {
  label: 'Wrap',
  help: 'A closed, smooth level set through the points',
  uses: ['band', 'gap'],
  async fromPoints({ gpu, settings, points, reading }, lattice) {
    const { wrapPoints } = await import('./wrap');
    const options = { ...reading, gap: settings.gap ?? undefined, band: settings.band };
    return { grid: await wrapPoints(gpu, points.binned ?? requireResident('A wrap'), lattice, options) };
  },
  // The middle of the widest hole that closes is a ball's radius from the points.
  reach: ({ gap, band }, lattice) => Math.ceil(ballRadiusOf({ gap: gap ?? undefined }, lattice) + band),
};
