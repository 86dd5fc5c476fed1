import type { Lattice } from '../model/lattice';
import { offsetInto } from '../tree/channels/carry';
import { Grid } from '../tree/grid';
import type { Placed } from '../tree/sets/boolean';

export const OTHER = { other: { kind: 'grid', label: 'Other grid', default: '', required: true } } as const;

export function placedIn(lattice: Lattice, grid: Grid): Placed {
  return { topology: grid.topology, offset: offsetInto(lattice, { grid }) };
}
