import type { Measurement } from './measure';

export interface Row extends Measurement {
  readonly workload: string;
  readonly op: string;
  readonly peerMs?: number;
  /** The bytes that the row must read and write, as a share of what a plain copy moves in the same time. */
  readonly bandwidthShare: number;
}

const WIDTHS = [-17, -15, 9, 9, 7, 10, 11, 11, 10];

function line(cells: readonly (string | number)[]): string {
  return cells
    .map((cell, at) => (WIDTHS[at] < 0 ? `${cell} `.padEnd(-WIDTHS[at]) : `${cell}`.padStart(WIDTHS[at])))
    .join('');
}

export const HEADING = line([
  'workload',
  'op',
  'ms',
  'peer ms',
  'ratio',
  'bandwidth',
  'scratch MB',
  'voxels',
  'leaves',
]);

export function formatRow({ workload, op, ms, peerMs, bandwidthShare, scratchBytes, voxels, leaves }: Row): string {
  const peer = peerMs ? [peerMs.toFixed(3), `${(peerMs / ms).toFixed(1)}x`] : ['', ''];
  const share = `${(bandwidthShare * 100).toFixed(0)}%`;
  return line([workload, op, ms.toFixed(3), ...peer, share, (scratchBytes / 1e6).toFixed(1), voxels, leaves]);
}

const GROUPS = {
  index: /^index$/,
  rebuild: /^rebuild$/,
  'points-*': /^points-/,
  'dual, dilate, erode, coarsen, refine, union': /^(dual|dilate|erode|coarsen|refine|union)/,
  pad: /^pad/,
  'mesh-udf': /^mesh-udf/,
  'index-to-float': /^index-to-float/,
};

export function summary(rows: readonly Row[]): string[] {
  return Object.entries(GROUPS).flatMap(([group, pattern]) => {
    const ratios = rows.flatMap(({ op, ms, peerMs }) => (peerMs && pattern.test(op) ? [peerMs / ms] : []));
    if (ratios.length === 0) return [];
    const mean = Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);
    return [`${group}: ${mean.toFixed(2)}x in geometric mean, ${Math.min(...ratios).toFixed(2)}x at worst`];
  });
}
