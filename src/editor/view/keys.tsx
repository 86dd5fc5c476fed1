import type { Legend } from '../../viewer/types';
import { formatNumber, unitSymbol } from '../format';
import { unitOf, useEditor } from '../state/store';
import { useLegends, useViewInfo } from './use-viewport-value';

function Key({ legend }: { legend: Legend }) {
  return (
    <figure className="legend">
      <figcaption>
        {legend.title}
        {legend.kind === 'ramp' && legend.logarithmic && ' (log)'}
      </figcaption>
      {legend.kind === 'ramp' ? (
        <>
          <i className="ramp" style={{ background: `linear-gradient(to right, ${legend.colors.join()})` }} />
          <div className="row spread">
            <small>{formatNumber(legend.min, 5)}</small>
            <small>{formatNumber(legend.max, 5)}</small>
          </div>
        </>
      ) : (
        legend.entries.map(({ label, color }) => (
          <p key={label}>
            <i className="swatch" style={{ background: color }} />
            {label}
          </p>
        ))
      )}
    </figure>
  );
}

function Legends() {
  return useLegends().map((legend, index) => <Key key={index} legend={legend} />);
}

function ScaleBar() {
  const bar = useViewInfo()?.scaleBar;
  const unit = useEditor(unitOf);
  if (!bar) return null;
  return (
    <p className="scale-bar" style={{ width: bar.pixels }} title="At the centre of the view">
      {formatNumber(bar.length)} {unitSymbol(unit)}
    </p>
  );
}

/** What explains the picture: its colours and its scale. */
export function Keys() {
  return (
    <div className="keys">
      <Legends />
      <ScaleBar />
    </div>
  );
}
