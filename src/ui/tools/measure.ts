import { Ruler } from 'lucide-react';
import type { Vec3 } from '../../base/vec3';
import type { ScreenPoint } from '../../viewport/types';
import type { Viewport } from '../../viewport/viewport';
import { MeasureReadout } from './options/measure-readout';
import { enqueueWhenBuilt, newestOnly } from './queue';
import { useTools } from './store';
import type { Tool, ToolSession } from './tool';

function show(measure: readonly Vec3[] | null): void {
  if (useTools.getState().tool === 'measure') useTools.setState({ measure });
}

function startMeasure(viewport: Viewport): ToolSession {
  /** While the second end is still to be chosen. */
  let from: Vec3 | undefined;
  return {
    hover: newestOnly(async (point: ScreenPoint | null) => {
      if (!from) return;
      const pick = point && (await viewport.pick(point));
      show(pick ? [from, pick.centre] : [from]);
    }),
    click: (pointer) =>
      enqueueWhenBuilt(async () => {
        const centre = (await viewport.pick(pointer))?.centre;
        // A miss between the points of a scan must not lose the first end.
        if (!centre) return from ? undefined : show(null);
        show(from ? [from, centre] : [centre]);
        from = from ? undefined : centre;
      }),
  };
}

export const measure: Tool = {
  label: 'Measure',
  icon: Ruler,
  key: 'd',
  help: 'Click two voxels for the distance between their centres',
  Options: MeasureReadout,
  start: startMeasure,
};
