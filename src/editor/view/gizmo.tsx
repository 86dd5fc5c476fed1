import { Camera, Scan, Square } from 'lucide-react';
import type { CSSProperties } from 'react';
import { AXES } from '../../base/vec3';
import { AXIS_COLORS } from '../../viewer/palette';
import type { AxisView } from '../../viewer/types';
import { IconButton } from '../controls/icon-button';
import { saveScreenshot } from '../export/saving';
import { AXIS_NAMES } from '../format';
import { useEditor } from '../state/store';
import { frameAll, look, toggleOrthographic } from '../state/view-changes';
import { useViewInfo } from './use-viewport-value';

const RADIUS = 28;

/** The view from the positive and from the negative end of each axis. */
const VIEWS: Record<'y' | 'z', readonly (readonly [AxisView, AxisView])[]> = {
  z: [
    ['right', 'left'],
    ['back', 'front'],
    ['top', 'bottom'],
  ],
  y: [
    ['right', 'left'],
    ['top', 'bottom'],
    ['front', 'back'],
  ],
};

function Axes() {
  const axes = useViewInfo()?.axes;
  const up = useEditor(({ summary }) => summary?.up ?? 'z');
  if (!axes) return <div className="gizmo" />;
  return (
    <div className="gizmo" role="group" aria-label="Axis views">
      <svg viewBox="-40 -40 80 80" aria-hidden>
        {axes.map(([x, y], axis) => (
          <line key={axis} x2={x * RADIUS} y2={-y * RADIUS} stroke={AXIS_COLORS[axis]} />
        ))}
      </svg>
      {AXES.flatMap((axis) =>
        [1, -1].map((sign, end) => {
          const [x, y, z] = axes[axis].map((component) => component * sign);
          const style = { translate: `${x * RADIUS}px ${-y * RADIUS}px`, zIndex: Math.round(z * 10) + 10 };
          const view = VIEWS[up][axis][end];
          return (
            <button
              key={`${axis} ${end}`}
              type="button"
              className={sign > 0 ? 'positive' : undefined}
              style={{ ...style, '--axis': AXIS_COLORS[axis] } as CSSProperties}
              aria-label={`View from the ${view}`}
              title={`View from the ${view}`}
              onClick={() => look(view)}
            >
              {sign > 0 && AXIS_NAMES[axis]}
            </button>
          );
        }),
      )}
    </div>
  );
}

export function Navigation() {
  const orthographic = useEditor(({ view }) => view.orthographic);
  return (
    <div className="navigation">
      <Axes />
      <div className="floating vertical">
        <IconButton icon={Scan} label="Frame all" hint="F" onClick={frameAll} />
        <IconButton icon={Square} label="Orthographic" hint="5" pressed={orthographic} onClick={toggleOrthographic} />
        <IconButton icon={Camera} label="Save screenshot" onClick={() => void saveScreenshot()} />
      </div>
    </div>
  );
}
