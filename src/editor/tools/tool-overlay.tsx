import { useEffect, useSyncExternalStore } from 'react';
import type { Vec3 } from '../../base/vec3';
import { centreOf } from '../../viewer/vectors';
import type { SessionView } from '../../worker/session-view';
import { useWorkbench } from '../session/workbench';
import { useConnection } from '../state/connection';
import { connectTools } from './connect';
import { useDistanceText } from './distance';
import { hexOf } from './hex';
import { useTools } from './store';
import { TOOLS } from './table';

function DistanceLabel({ viewport, from, to }: { viewport: SessionView; from: Vec3; to: Vec3 }) {
  const subscribe = (changed: () => void) => viewport.on('view', changed);
  const transform = useSyncExternalStore(subscribe, () => {
    const point = viewport.project(centreOf({ min: from, max: to }));
    return point && `translate(${point.x} ${point.y - 10})`;
  });
  const distance = useDistanceText(from, to);
  return transform && <text transform={transform}>{distance}</text>;
}

/** What tools draw in the plane of the screen. */
export function ToolOverlay() {
  const { session, viewport } = useConnection();
  const { queue } = useWorkbench();
  useEffect(() => session && viewport && connectTools({ session, viewport, queue }), [session, viewport, queue]);
  const tool = useTools((state) => state.tool);
  const outline = useTools((state) => state.outline);
  const swatch = useTools((state) => state.swatch);
  const [from, to] = useTools((state) => state.measure) ?? [];
  const { Overlay } = TOOLS[tool];
  return (
    <svg className="tool-overlay" data-tool={tool} aria-hidden>
      {outline && <polygon points={outline.map(({ x, y }) => `${x},${y}`).join(' ')} />}
      {swatch && <circle cx={swatch.at.x + 22} cy={swatch.at.y - 22} r={13} fill={hexOf(swatch.color)} />}
      {viewport && to && <DistanceLabel viewport={viewport} from={from} to={to} />}
      {Overlay && <Overlay />}
    </svg>
  );
}
