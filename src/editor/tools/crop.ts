import { dequal } from 'dequal/lite';
import { Crop } from 'lucide-react';
import { activeGridOf, activeSummaryOf, useEditor } from '../state/store';
import { CropOptions } from './options/crop-options';
import { useTools } from './store';
import type { Tool } from './tool';

export const crop: Tool = {
  label: 'Crop box',
  icon: Crop,
  key: 'c',
  help: 'Drag the handles, then apply the crop',
  Options: CropOptions,
  start() {
    let fitted = activeSummaryOf()?.result.worldBounds ?? null;
    useTools.setState({ box: fitted });
    return {
      resize: (box) => useTools.setState({ box }),
      // The box follows the grid until the user changes it.
      stop: useEditor.subscribe((state, before) => {
        const bounds = activeSummaryOf(state)?.result.worldBounds ?? null;
        const isFree = dequal(useTools.getState().box, fitted) || activeGridOf(state)?.id !== activeGridOf(before)?.id;
        if (isFree && !dequal(bounds, useTools.getState().box)) useTools.setState({ box: (fitted = bounds) });
      }),
    };
  },
};
