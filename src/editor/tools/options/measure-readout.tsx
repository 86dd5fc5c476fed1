import { AXES, type Vec3 } from '../../../base/vec3';
import { minus } from '../../../viewer/vectors';
import { AXIS_NAMES, formatNumber } from '../../format';
import { useDistanceText } from '../distance';
import { useTools } from '../store';

function Distance({ from, to }: { from: Vec3; to: Vec3 }) {
  const apart = minus(to, from);
  return (
    <output aria-label="Distance">
      <strong>{useDistanceText(from, to)}</strong>
      {AXES.map((axis) => ` · Δ${AXIS_NAMES[axis]} ${formatNumber(Math.abs(apart[axis]))}`)}
    </output>
  );
}

export function MeasureReadout() {
  const [from, to] = useTools((state) => state.measure) ?? [];
  return to && <Distance from={from} to={to} />;
}
