import { keepPreviousData, QueryClient, useQuery as useCachedQuery } from '@tanstack/react-query';
import { useLayoutEffect } from 'react';
import type { Session } from '../../engine/session/session';
import { holdBusy } from '../state/busy';
import { requireSession, useConnection } from '../state/connection';
import { type EditorState, useEditor } from '../state/store';
import { useUnhurried } from './use-unhurried';

export interface Query<Value> {
  readonly name: string;
  /** What the answer depends on, besides the grids. */
  key(state: EditorState): unknown;
  run(session: Session, state: EditorState, signal: AbortSignal): Promise<Value | undefined>;
}

/** An answer needs no network, never goes stale, and is of no use once its grids have been replaced. */
export function createQueryClient(): QueryClient {
  return new QueryClient({
    defaultOptions: {
      queries: { networkMode: 'always', staleTime: Infinity, gcTime: 0, retry: false, structuralSharing: false },
    },
  });
}

/** Asks the session about the present grids, but never during a drag or a build. The page is busy until it answers. */
export function useQuery<Value>(query: Query<Value>): { value?: Value; failure?: string; pending: boolean } {
  const [serial, key] = [useUnhurried(({ summary }) => summary?.serial), useUnhurried(query.key)];
  const isAtRest = useEditor(({ history, progress }) => history.gesture === undefined && progress === null);
  const isConnected = useConnection(({ session }) => session !== undefined);
  const { data, error, isFetching, isPlaceholderData, isPending } = useCachedQuery({
    queryKey: [query.name, serial, key],
    queryFn: async ({ signal }) => (await query.run(requireSession(), useEditor.getState(), signal)) ?? null,
    enabled: isAtRest && isConnected,
    placeholderData: keepPreviousData,
  });
  useLayoutEffect(() => (isFetching ? holdBusy() : undefined), [isFetching]);
  return { value: data ?? undefined, failure: error?.message, pending: isPending || isPlaceholderData };
}
