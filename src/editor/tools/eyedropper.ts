import { Pipette } from 'lucide-react';
import { showMessage } from '../state/messages';
import { CLICK_REACH } from './aim';
import { markingVoxel } from './hover';
import { chooseTool, useTools } from './store';
import type { Tool } from './tool';

export const eyedropper: Tool = {
  label: 'Eyedropper',
  icon: Pipette,
  key: 'i',
  help: 'Click a voxel to take its colour',
  start: ({ session, viewport, queue }) => ({
    hover: markingVoxel({ viewport, queue }, async (pick) => {
      const [at, color] = pick ? [viewport.project(pick.position), await session.colorAt(pick.grid, pick.ijk)] : [];
      return { swatch: at && color ? { at, color } : null };
    }),
    click: (pointer) =>
      queue.addWhenBuilt(async () => {
        const pick = await viewport.pick(pointer, { reach: CLICK_REACH });
        if (!pick) return;
        const color = await session.colorAt(pick.grid, pick.ijk);
        if (!color) return showMessage({ topic: 'tool', kind: 'note', text: 'This grid has no colours to take.' });
        useTools.setState({ color });
        const { tool, previousTool } = useTools.getState();
        if (tool === 'eyedropper') chooseTool(previousTool === 'add' ? 'add' : 'paint');
      }),
  }),
};
