import { Pipette } from 'lucide-react';
import { probeVoxel } from '../../grid/probe/voxel';
import { showMessage } from '../state/messages';
import { activeResult, runtime } from '../state/runtime';
import { pickAndChoose } from './aim';
import { enqueueWhenBuilt } from './queue';
import { chooseTool, useTools } from './store';
import type { Tool } from './tool';

export const eyedropper: Tool = {
  label: 'Eyedropper',
  icon: Pipette,
  key: 'i',
  help: 'Click a voxel to take its colour',
  start: (viewport) => ({
    click: (pointer) =>
      enqueueWhenBuilt(async () => {
        const pick = await pickAndChoose(viewport, pointer);
        const [grid, gpu] = [activeResult()?.grid, runtime.device?.gpu];
        if (!pick || !grid || !gpu) return;
        const color = grid.channel('color')?.type === 'rgba8' && (await probeVoxel(gpu, grid, pick.ijk)).values.color;
        if (!color) return showMessage({ topic: 'tool', kind: 'note', text: 'This grid has no colours to take.' });
        useTools.setState({ color: [color[0], color[1], color[2]] });
        const { tool, previousTool } = useTools.getState();
        if (tool === 'eyedropper') chooseTool(previousTool === 'add' ? 'add' : 'paint');
      }),
  }),
};
