import { AXES } from '../../../base/vec3';
import { minus } from '../../../viewport/vectors';
import { AXIS_NAMES, formatNumber } from '../../format';
import { useTools } from '../store';

export function MeasureReadout() {
  const [from, to] = useTools((state) => state.measure) ?? [];
  if (!to) return null;
  const apart = minus(to, from);
  return (
    <output aria-label="Distance">
      <strong>{formatNumber(Math.hypot(...apart))}</strong>
      {AXES.map((axis) => ` · Δ${AXIS_NAMES[axis]} ${formatNumber(Math.abs(apart[axis]))}`)}
    </output>
  );
}
