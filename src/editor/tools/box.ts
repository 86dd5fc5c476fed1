import { Box as BoxIcon } from 'lucide-react';
import { activeGridOf } from '../state/store';
import { BoxOptions } from './options/box-options';
import { growRectangle, startOutline } from './outline';
import { resizeSelectedBox, selectBox } from './selection';
import type { Tool } from './tool';

export const box: Tool = {
  label: 'Box select',
  icon: BoxIcon,
  key: 'x',
  help: 'Drag around voxels to box them in, then adjust the handles',
  Options: BoxOptions,
  start: (context) => ({
    // A drag has no depth, so the box takes its place from the voxels behind the drag.
    ...startOutline(context, growRectangle, async (combine, region) =>
      selectBox(combine, region && (await context.session.boundsOf(activeGridOf()?.id ?? '', region))),
    ),
    resize: resizeSelectedBox,
  }),
};
