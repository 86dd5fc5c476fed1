import { formatCount } from '../../base/format';
import { AXES, type Vec3 } from '../../base/vec3';
import { nodeLayout } from '../../engine/plain';
import type { VoxelReport } from '../../engine/session/questions';
import type { GridSummary } from '../../engine/session/summary';
import type { ChannelSchema } from '../../model/channel';
import { describeLabel } from '../../viewer/palette';
import { formatNumber, formatPosition } from '../format';
import { inspect, type InspectedVoxel, summaryOf, useEditor } from '../state/store';
import { centreOfVoxel } from '../tools/space';
import { Fact, Facts } from './facts';
import { indexLayout } from './layouts';
import { type Query, useQuery } from './use-query';

const SLOTS = [0, 1, 2, 3, 4, 5, 6, 7];

interface Probe extends VoxelReport {
  readonly voxel: InspectedVoxel;
  readonly summary: GridSummary;
}

const PROBE: Query<Probe> = {
  name: 'voxel',
  key: ({ inspected }) => inspected,
  async run(session, state) {
    const [voxel, summary] = [state.inspected, summaryOf(state.inspected?.grid, state)];
    if (!voxel || !summary) return undefined;
    const report = await session.probe(voxel.grid, voxel.ijk);
    return report && { ...report, voxel, summary };
  },
};

function ChannelValue({ schema, values }: { schema?: ChannelSchema; values: readonly number[] }) {
  if (schema?.semantic === 'label') return describeLabel(schema, values[0]).label;
  const digitsOf = (value: number) => (schema?.stored === 'double' ? 15 : Number.isInteger(value) ? 10 : 7);
  if (schema?.type !== 'rgba8') return values.map((value) => formatNumber(value, digitsOf(value))).join(', ');
  const rgb = values.slice(0, 3).join(', ');
  return (
    <>
      <i className="swatch" style={{ background: `rgb(${rgb})` }} />
      {rgb}
    </>
  );
}

function Path({ probe }: { probe: Probe }) {
  const { summary } = probe;
  const [layout, sizes] = [indexLayout(summary.name, summary.result), nodeLayout('OnIndex')];
  const mark = (highlight: ReturnType<typeof useEditor.getState>['highlight']) => useEditor.setState({ highlight });
  return (
    <table className="figures small sections" aria-label="Path from the root" onPointerLeave={() => mark(null)}>
      <thead>
        <tr>
          <th>Node</th>
          <th>No.</th>
          <th>Origin</th>
          <th title="Bytes from the start of the index grid">In grid</th>
        </tr>
      </thead>
      <tbody>
        <tr onPointerEnter={() => mark(null)}>
          <th scope="row">root</th>
          <td colSpan={3}>{formatCount(layout.root)}</td>
        </tr>
        {(['upper', 'lower', 'leaf'] as const).map((level) => {
          const node = probe[level];
          return (
            <tr
              key={level}
              onPointerEnter={() => mark(node && { grid: summary.id, level, first: node.index, count: 1 })}
            >
              <th scope="row">{level}</th>
              <td>{node?.index}</td>
              <td className="wraps">{node?.origin.join(', ')}</td>
              <td>{node ? formatCount(layout[level] + node.index * sizes[`${level}Bytes`]) : 'none'}</td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}

/** A leaf's 512 bits as one slice for each z, with x to the right and y up. A click goes to that voxel. */
function Slices({ mask, voxel, origin }: { mask: Uint32Array; voxel: InspectedVoxel; origin: Vec3 }) {
  const [ownX, ownY, ownZ] = AXES.map((axis) => voxel.ijk[axis] - origin[axis]);
  const cell = (x: number, y: number) => `M${x + 0.06} ${7.06 - y}h.88v.88h-.88z`;
  const cells = (z: number, bit: number) =>
    SLOTS.flatMap((x) =>
      SLOTS.filter((y) => ((mask[x * 2 + (y >> 2)] >>> (y * 8 + z)) & 1) === bit).map((y) => cell(x, y)),
    );
  return (
    <div className="slices">
      {SLOTS.map((z) => (
        <figure key={z}>
          <svg
            viewBox="0 0 8 8"
            role="img"
            aria-label={`Slice z ${z}: ${cells(z, 1).length} active`}
            onClick={({ clientX, clientY, currentTarget }) => {
              const { left, bottom, width } = currentTarget.getBoundingClientRect();
              const [x, y] = [clientX - left, bottom - clientY].map((at) => Math.min(Math.floor((8 * at) / width), 7));
              inspect({ grid: voxel.grid, ijk: [origin[0] + x, origin[1] + y, origin[2] + z] });
            }}
          >
            <path className="off" d={cells(z, 0).join('')} />
            <path className="on" d={cells(z, 1).join('')} />
            {z === ownZ && <path className="own" d={cell(ownX, ownY)} />}
          </svg>
          <figcaption>z {z}</figcaption>
        </figure>
      ))}
    </div>
  );
}

export function VoxelDetails() {
  const { value: probe, failure, pending } = useQuery(PROBE);
  if (!probe) return <p className="empty">{failure ?? 'Click a voxel to see its place in the tree.'}</p>;
  const { voxel, rank, tile, values, inside, mask, leaf } = probe;
  // Tiles and inactive values bring nodes of their own into a file, which the voxel's numbers do not count.
  const { lattice, schemas, isLeavesOnly } = probe.summary.result;
  const place = (position: Vec3, finer = 1) =>
    AXES.map((axis) => formatPosition(position[axis], lattice.voxelSize[axis] / finer)).join(', ');
  return (
    <div className="stack" data-pending={pending}>
      <Facts>
        <Fact label="ijk">{voxel.ijk.join(', ')}</Fact>
        <Fact label="World">{place(centreOfVoxel(probe.summary.result, voxel.ijk))}</Fact>
        {!isLeavesOnly && (
          <Fact label="State">
            {probe.active ? 'Active' : 'Inactive'}
            {tile && `, in a tile of ${formatCount(tile)}³`}
          </Fact>
        )}
        {isLeavesOnly && (
          <Fact label="Index" help="What an OnIndex grid gives for this voxel">
            {rank === null ? '0 (inactive)' : formatCount(rank + 1)}
          </Fact>
        )}
        {Object.entries(values).map(([name, channel]) => (
          <Fact key={name} label={name}>
            <ChannelValue schema={schemas.find((schema) => schema.name === name)} values={channel} />
          </Fact>
        ))}
        {inside && <Fact label="Points inside">{formatCount(inside.count)}</Fact>}
        {inside?.points.map(({ record, position }) => (
          <Fact key={record} label={`#${record}`}>
            <small>{place(position, 10)}</small>
          </Fact>
        ))}
      </Facts>
      {isLeavesOnly && <Path probe={probe} />}
      {mask && leaf && <Slices {...{ mask, voxel }} origin={leaf.origin} />}
    </div>
  );
}
