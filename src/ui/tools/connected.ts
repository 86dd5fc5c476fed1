import { Wand } from 'lucide-react';
import type { ConnectedRegion } from '../../grid/edits/types';
import { activeResult, runtime } from '../state/runtime';
import { pickAndChoose } from './aim';
import { markingVoxel } from './hover';
import { CombineOptions } from './options/combine-options';
import { enqueueWhenBuilt } from './queue';
import { combineOf, select } from './selection';
import type { Tool } from './tool';

export const connected: Tool = {
  label: 'Connected select',
  icon: Wand,
  key: 'w',
  help: 'Click a voxel to select all that it touches',
  Options: CombineOptions,
  start: (viewport) => ({
    hover: markingVoxel(viewport),
    click(pointer) {
      const combine = combineOf(pointer.event);
      enqueueWhenBuilt(async () => {
        const { selectVoxels } = await import('../../grid/edits/select');
        const pick = await pickAndChoose(viewport, pointer);
        const [grid, gpu] = [activeResult()?.grid, runtime.device?.gpu];
        if (!pick || !grid || !gpu) return select(combine, undefined);
        const region: ConnectedRegion = { shape: 'connected', seed: pick.centre };
        using found = await selectVoxels(gpu, grid, [{ mode: 'add', region }]);
        select(combine, { ...region, bounds: found.worldBounds ?? undefined });
      });
    },
  }),
};
