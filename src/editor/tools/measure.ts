import { Ruler } from 'lucide-react';
import type { Vec3 } from '../../base/vec3';
import { CLICK_REACH } from './aim';
import { markingVoxel } from './hover';
import { MeasureReadout } from './options/measure-readout';
import { useTools } from './store';
import type { Tool, ToolContext, ToolSession } from './tool';

function show(measure: readonly Vec3[] | null): void {
  if (useTools.getState().tool === 'measure') useTools.setState({ measure });
}

function startMeasure({ viewport, queue }: ToolContext): ToolSession {
  /** While the second end is still to be chosen. */
  let from: Vec3 | undefined;
  return {
    hover: markingVoxel({ viewport, queue }, (pick) => (from ? { measure: pick ? [from, pick.centre] : [from] } : {})),
    click: (pointer) =>
      queue.addWhenBuilt(async () => {
        const centre = (await viewport.pick(pointer, { reach: CLICK_REACH }))?.centre;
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
