import type { Viewport, ViewportInit } from '../viewer/viewport';
import type { RemotePainter } from './remote-painter';

/** A viewport that shows whatever the worker's session holds. */
export type SessionView = Viewport<RemotePainter>;

export interface SessionViewInit extends ViewportInit {
  /** The picture is being redrawn. It tells whether the `changes` layer has anything to show. */
  onScene(hasChanges: boolean): void;
}
