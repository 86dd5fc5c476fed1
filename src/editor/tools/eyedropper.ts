import { Pipette } from 'lucide-react';
import type { Rgb } from '../../ops/edit/types';
import { probeVoxel } from '../../tree/probe/voxel';
import type { Pick } from '../../viewer/types';
import { showMessage } from '../state/messages';
import { runtime } from '../state/runtime';
import { CLICK_REACH, resultOf } from './aim';
import { markingVoxel } from './hover';
import { enqueueWhenBuilt } from './queue';
import { chooseTool, useTools } from './store';
import type { Tool } from './tool';

async function colorAt(pick: Pick): Promise<Rgb | undefined> {
  const [grid, gpu] = [resultOf(pick)?.grid, runtime.device?.gpu];
  if (!gpu || !grid?.colors) return undefined;
  const { active, values } = await probeVoxel(gpu, grid, pick.ijk);
  return active ? [values.color[0], values.color[1], values.color[2]] : undefined;
}

export const eyedropper: Tool = {
  label: 'Eyedropper',
  icon: Pipette,
  key: 'i',
  help: 'Click a voxel to take its colour',
  start: (viewport) => ({
    hover: markingVoxel(viewport, async (pick) => {
      const [at, color] = pick ? [viewport.project(pick.position), await colorAt(pick)] : [];
      return { swatch: at && color ? { at, color } : null };
    }),
    click: (pointer) =>
      enqueueWhenBuilt(async () => {
        const pick = await viewport.pick(pointer, { reach: CLICK_REACH });
        if (!pick) return;
        const color = await colorAt(pick);
        if (!color) return showMessage({ topic: 'tool', kind: 'note', text: 'This grid has no colours to take.' });
        useTools.setState({ color });
        const { tool, previousTool } = useTools.getState();
        if (tool === 'eyedropper') chooseTool(previousTool === 'add' ? 'add' : 'paint');
      }),
  }),
};
