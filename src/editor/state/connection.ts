import { create } from 'zustand';
import { InputError } from '../../base/errors';
import type { Session } from '../../engine/session/session';
import type { SessionView } from '../../worker/session-view';

interface Connection {
  readonly session?: Session;
  readonly viewport?: SessionView;
}

/** Both come a moment after the page does, and are replaced when the GPU is lost. */
export const useConnection = create<Connection>(() => ({}));

/** Whether the picture has added or removed voxels to show. */
export const useHasChanges = create(() => false);

export function useViewport(): SessionView | undefined {
  return useConnection(({ viewport }) => viewport);
}

export function requireSession(): Session {
  const { session } = useConnection.getState();
  if (!session) throw new InputError('The GPU is not ready. Try again in a moment.');
  return session;
}
