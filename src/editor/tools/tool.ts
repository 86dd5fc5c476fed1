import type { LucideIcon } from 'lucide-react';
import type { ComponentType } from 'react';
import type { Box } from '../../base/vec3';
import type { PointerTool, ToolPointer } from '../../viewer/types';
import type { Viewport } from '../../viewer/viewport';

/** A tool in use. One without `down` leaves drags to the camera. */
export interface ToolSession extends PointerTool {
  click?(pointer: ToolPointer): void;
  /** A handle of the box was dragged. */
  resize?(box: Box): void;
  stop?(): void;
}

export interface Tool {
  readonly label: string;
  readonly icon: LucideIcon;
  readonly key: string;
  /** How to use it, in one line. */
  readonly help?: string;
  readonly Options?: ComponentType;
  start?(viewport: Viewport): ToolSession;
}
