import type { LucideIcon } from 'lucide-react';
import type { ComponentType } from 'react';
import type { Box } from '../../base/vec3';
import type { Session } from '../../engine/session/session';
import type { SessionView } from '../../worker/session-view';
import type { PointerTool, ToolPointer } from '../../viewer/types';
import type { ToolQueue } from './queue';

/** What a tool is handed when it is taken up. */
export interface ToolContext {
  readonly session: Session;
  readonly viewport: SessionView;
  readonly queue: ToolQueue;
}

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
  /** SVG that is drawn over the picture. */
  readonly Overlay?: ComponentType;
  start?(context: ToolContext): ToolSession;
}
