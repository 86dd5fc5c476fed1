import { formatCount } from '../../base/format';
import type { Bin } from '../../engine/plain';
import type { Histograms as Counts } from '../../engine/session/questions';
import { LAYER_COLORS } from '../../viewer/palette';
import { activeGridOf } from '../state/store';
import { type Query, useQuery } from './use-query';

const HISTOGRAMS: Query<Counts> = {
  name: 'histograms',
  key: (state) => activeGridOf(state)?.id,
  run: (session, state) => session.histograms(activeGridOf(state)?.id ?? ''),
};

function rangeOf({ from, to }: Bin): string {
  return from === to ? `${from}` : `${formatCount(from)}–${formatCount(to)}`;
}

function Histogram({ title, unit, color, bins }: { title: string; unit: string; color: string; bins: Bin[] }) {
  const tallest = bins.reduce((best, bin) => (bin.count > best.count ? bin : best));
  return (
    <figure className="histogram">
      <figcaption className="row spread">
        <span className="label">{title}</span>
        <small>mostly {rangeOf(tallest)}</small>
      </figcaption>
      <div role="img" aria-label={`${title}: mostly ${rangeOf(tallest)}`}>
        {bins.map((bin) => (
          <span key={bin.from} title={`${rangeOf(bin)}: ${formatCount(bin.count)} ${unit}`}>
            {bin.count > 0 && <i style={{ height: `${(100 * bin.count) / tallest.count}%`, background: color }} />}
          </span>
        ))}
      </div>
      <div className="row spread">
        <small>{formatCount(bins[0].from)}</small>
        <small>{formatCount(bins[bins.length - 1].to)}</small>
      </div>
    </figure>
  );
}

export function Histograms() {
  const { value, failure, pending } = useQuery(HISTOGRAMS);
  if (!value) return <p className="empty">{failure ?? 'There are no leaves to count.'}</p>;
  return (
    <div className="stack" data-pending={pending}>
      <Histogram title="Voxels per leaf" unit="leaves" color={LAYER_COLORS.leaves} bins={value.leaves} />
      {value.points && <Histogram title="Points per voxel" unit="voxels" color="var(--accent)" bins={value.points} />}
    </div>
  );
}
