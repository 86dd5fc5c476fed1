import { AXES, type Axis } from '../../../base/vec3';
import { centreOf } from '../../../viewer/vectors';
import { NumberField } from '../../controls/number-field';
import { AXIS_NAMES, formatPosition } from '../../format';
import { activeSummaryOf } from '../../state/store';
import { useTools } from '../store';

const KEYS = ['x', 'y', 'z'] as const;

function setPlane(axis: Axis, position: number | undefined): void {
  useTools.setState(({ mirror }) => ({ mirror: { ...mirror, [KEYS[axis]]: position } }));
}

/** Of the grid before its steps, so that editing does not move it. */
function middle(axis: Axis): number {
  const base = activeSummaryOf()?.base;
  return base?.worldBounds
    ? Number(formatPosition(centreOf(base.worldBounds)[axis], base.lattice.voxelSize[axis] / 10))
    : 0;
}

export function MirrorOptions() {
  const mirror = useTools((state) => state.mirror);
  return (
    <>
      <span className="tool-field">
        <span className="label">Mirror</span>
        <span className="segmented">
          {AXES.map((axis) => {
            const isOn = mirror[KEYS[axis]] !== undefined;
            const label = `Mirror ${AXIS_NAMES[axis]}`;
            return (
              <button
                key={axis}
                type="button"
                aria-label={label}
                aria-pressed={isOn}
                onClick={() => setPlane(axis, isOn ? undefined : middle(axis))}
              >
                {AXIS_NAMES[axis]}
              </button>
            );
          })}
        </span>
      </span>
      {AXES.filter((axis) => mirror[KEYS[axis]] !== undefined).map((axis) => (
        <span key={axis} className="tool-field wide" title="Where the mirror stands, in world units">
          <span className="label">at {AXIS_NAMES[axis]}</span>
          <NumberField
            label={`Mirror plane ${AXIS_NAMES[axis]}`}
            value={mirror[KEYS[axis]]}
            min={-1e30}
            max={1e30}
            onChange={(position) => setPlane(axis, position)}
          />
        </span>
      ))}
    </>
  );
}
