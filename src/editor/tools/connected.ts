import { Wand } from 'lucide-react';
import type { ConnectedRegion } from '../../engine/plain';
import { pickAndChoose } from './aim';
import { markingVoxel } from './hover';
import { CombineOptions } from './options/combine-options';
import { combineOf, select } from './selection';
import type { Tool } from './tool';

export const connected: Tool = {
  label: 'Connected select',
  icon: Wand,
  key: 'w',
  help: 'Click a voxel to select all that it touches',
  Options: CombineOptions,
  start: ({ session, viewport, queue }) => ({
    hover: markingVoxel({ viewport, queue }),
    click(pointer) {
      const combine = combineOf(pointer.event);
      queue.addWhenBuilt(async () => {
        const pick = await pickAndChoose(viewport, pointer);
        if (!pick) return select(combine, undefined);
        const region: ConnectedRegion = { shape: 'connected', seed: pick.centre };
        select(combine, { ...region, bounds: await session.boundsOf(pick.grid, region) });
      });
    },
  }),
};
