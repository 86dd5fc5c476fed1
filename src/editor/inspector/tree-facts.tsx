import { formatCount } from '../../base/format';
import { LEAF_VOXELS } from '../../engine/plain';
import { LAYER_COLORS } from '../../viewer/palette';
import { formatCompact, formatMilliseconds, formatShare } from '../format';
import type { GridSummary, TreeSummary } from '../../engine/session/summary';
import { activeSummaryOf, useEditor } from '../state/store';
import { Fact, Facts } from './facts';
import { useDownload } from './use-download';

const ROWS: readonly { label: string; color?: string; text(tree: TreeSummary): string }[] = [
  { label: 'Active voxels', color: LAYER_COLORS.voxels, text: ({ voxels }) => formatCount(voxels) },
  { label: 'Leaves', color: LAYER_COLORS.leaves, text: ({ leaves }) => formatCount(leaves) },
  { label: 'Lower nodes', color: LAYER_COLORS.lowers, text: ({ lowers }) => formatCount(lowers) },
  { label: 'Upper nodes', color: LAYER_COLORS.uppers, text: ({ uppers }) => formatCount(uppers) },
  { label: 'Leaf occupancy', text: ({ leafVoxels, leaves }) => formatShare(leafVoxels / (leaves * LEAF_VOXELS || 1)) },
];

const TILES: (typeof ROWS)[number] = { label: 'Active tiles', text: ({ tiles }) => formatCount(tiles) };

function buildMilliseconds({ buildMilliseconds, steps }: GridSummary): number {
  return steps.reduce((total, { milliseconds }) => total + milliseconds, buildMilliseconds);
}

export function Headline() {
  const grid = useDownload(useEditor(activeSummaryOf));
  const figures = {
    [grid?.isPreview ? 'in preview' : 'voxels']: grid && formatCompact(grid.result.voxels),
    leaves: grid && formatCompact(grid.result.leaves),
    'to build': grid && formatMilliseconds(buildMilliseconds(grid)),
  };
  return (
    <div className="headline">
      {Object.entries(figures).map(([label, figure]) => (
        <p key={label}>
          <b>{figure ?? '–'}</b> <small>{label}</small>
        </p>
      ))}
    </div>
  );
}

export function TreeFacts() {
  const grid = useDownload(useEditor(activeSummaryOf));
  if (!grid) return <p className="empty">No grid is shown.</p>;
  const trees = grid.steps.length > 0 ? [grid.base, grid.result] : [grid.result];
  return (
    <>
      <table className="figures">
        {trees.length > 1 && (
          <thead>
            <tr>
              <td />
              <th>Source</th>
              <th>Result</th>
            </tr>
          </thead>
        )}
        <tbody>
          {(trees.some(({ tiles }) => tiles > 0) ? ROWS.toSpliced(1, 0, TILES) : ROWS).map(({ label, color, text }) => (
            <tr key={label}>
              <th scope="row">
                <i className="swatch" style={{ background: color }} />
                {label}
              </th>
              {trees.map((tree, index) => (
                <td key={index}>{text(tree)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      <Facts>
        {grid.points !== undefined && <Fact label="Points">{formatCount(grid.points)}</Fact>}
        {grid.mostPointsInVoxel !== undefined && (
          <Fact label="Fullest voxel">{formatCount(grid.mostPointsInVoxel)} points</Fact>
        )}
        <Fact label="Build time" help="Voxels, then the channels and each step">
          {formatMilliseconds(grid.buildMilliseconds)}
          {grid.channelMilliseconds > 0 && ` + ${formatMilliseconds(grid.channelMilliseconds)} channels`}
        </Fact>
      </Facts>
    </>
  );
}
