import { MousePointer2 } from 'lucide-react';
import { box } from './box';
import { add, erase, paint, smooth } from './brush';
import { connected } from './connected';
import { crop } from './crop';
import { eyedropper } from './eyedropper';
import { measure } from './measure';
import { move } from './move';
import { lasso, rectangle } from './outline';
import { place } from './place';
import type { ToolName } from './store';
import type { Tool } from './tool';

export const TOOLS: Record<ToolName, Tool> = {
  navigate: { label: 'Orbit and inspect', icon: MousePointer2, key: 'v' },
  add,
  erase,
  smooth,
  paint,
  eyedropper,
  rectangle,
  lasso,
  box,
  connected,
  move,
  place,
  crop,
  measure,
};

export const TOOL_GROUPS: readonly (readonly ToolName[])[] = [
  ['navigate'],
  ['add', 'erase', 'smooth', 'paint', 'eyedropper'],
  ['rectangle', 'lasso', 'box', 'connected', 'move'],
  ['place', 'crop', 'measure'],
];
