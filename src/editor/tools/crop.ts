import { dequal } from 'dequal/lite';
import { Crop } from 'lucide-react';
import { activeSummaryOf, useEditor } from '../state/store';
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
      stop: useEditor.subscribe((state) => {
        const bounds = activeSummaryOf(state)?.result.worldBounds ?? null;
        if (!dequal(bounds, fitted)) useTools.setState({ box: (fitted = bounds) });
      }),
    };
  },
};
