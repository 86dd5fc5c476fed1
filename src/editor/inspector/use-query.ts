import { useLayoutEffect, useState } from 'react';
import { flushSync } from 'react-dom';
import type { Session } from '../../engine/session/session';
import { busyDuring } from '../state/busy';
import { useConnection } from '../state/connection';
import { messageOf } from '../state/messages';
import { type EditorState, useEditor } from '../state/store';

export interface Answer<Value> {
  readonly value?: Value;
  readonly failure?: string;
  readonly pending?: boolean;
}

export interface Query<Value> {
  /** What the answer depends on, besides the grids. */
  key(state: EditorState): unknown;
  run(session: Session, state: EditorState, signal: AbortSignal): Promise<Value | undefined>;
}

function isAtRest({ history, progress }: EditorState): boolean {
  return history.gesture === undefined && progress === null;
}

/**
 * Asks the GPU about the present grids, but never during a drag or a build. It listens to the store itself, so that
 * the page is busy without a gap from a change until the answer. `query` must keep its identity.
 */
export function useQuery<Value>(query: Query<Value>): Answer<Value> {
  const [answer, setAnswer] = useState<Answer<Value>>({ pending: true });
  const session = useConnection((connection) => connection.session);
  useLayoutEffect(() => {
    if (!session) return undefined;
    let asked: { summary: unknown; key: unknown; controller: AbortController } | undefined;
    const follow = (state: EditorState) => {
      const [{ summary }, key] = [state, query.key(state)];
      if (asked?.summary === summary && asked.key === key) return;
      asked?.controller.abort();
      setAnswer((last) => (last.pending ? last : { ...last, pending: true }));
      if (!isAtRest(state)) return void (asked = undefined);
      const controller = new AbortController();
      const give = (given: Answer<Value>) => controller.signal.aborted || flushSync(() => setAnswer(given));
      asked = { summary, key, controller };
      void busyDuring(
        query.run(session, state, controller.signal).then(
          (value) => give({ value }),
          (error: unknown) => give({ failure: messageOf(error) }),
        ),
      );
    };
    follow(useEditor.getState());
    const unsubscribe = useEditor.subscribe(follow);
    return () => {
      unsubscribe();
      asked?.controller.abort();
    };
  }, [query, session]);
  return answer;
}
