import { type ComponentProps, useEffect, useRef, useState } from 'react';
import { holdBusy } from '../state/busy';
import { dismiss, reportError } from '../state/messages';
import { activeGridOf, useEditor } from '../state/store';
import { onTrial } from '../state/trial';

const TYPING_PAUSE_MILLISECONDS = 350;

interface ParsedFieldProps extends Omit<ComponentProps<'input'>, 'value'> {
  readonly label: string;
  readonly text: string;
  /** Throws an `InputError` to refuse the text. */
  readonly apply: (text: string) => void;
}

/** From the first key until the field is left. */
interface Entry {
  /** As it was at the first key, so that each text is applied to what there was before any. */
  readonly apply: ParsedFieldProps['apply'];
  takeBack?: () => void;
  stopWaiting?: () => void;
}

/**
 * A field that shows the effect of its text as it is typed in. Only the text that it ends with counts, so one that is
 * refused or abandoned changes nothing.
 */
export function ParsedField({ label, text, apply, onKeyDown, ...input }: ParsedFieldProps) {
  const [draft, setDraft] = useState<{ text: string; applied?: boolean; refused?: boolean }>();
  const [isEntered, setIsEntered] = useState(false);
  const entry = useRef<Entry>(undefined);
  useEffect(() => {
    // A file may be dropped while a field has the focus, and what was typed is not for its grid.
    const stop = useEditor.subscribe((state, before) => {
      if (!entry.current || activeGridOf(state)?.id === activeGridOf(before)?.id) return;
      entry.current.stopWaiting?.();
      entry.current = undefined;
      setDraft(undefined);
    });
    return () => {
      stop();
      entry.current?.stopWaiting?.();
    };
  }, []);

  function attempt(current: Entry, typed: string, { quietly = false } = {}) {
    current.takeBack?.();
    current.takeBack = undefined;
    try {
      current.takeBack = onTrial(() => current.apply(typed));
      dismiss('field');
      setDraft({ text: typed, applied: true });
    } catch (error) {
      if (!quietly) reportError(error, 'field');
      setDraft({ text: typed, refused: !quietly });
    }
    current.stopWaiting?.();
  }

  function onInput(typed: string, event: Event) {
    const current = (entry.current ??= { apply });
    const isKeystroke = event instanceof InputEvent && (event.data?.length ?? 0) <= 1;
    setIsEntered(false);
    if (!isKeystroke) return attempt(current, typed);
    // The keys of 0.05 pass through values that nobody wants built, and some that are not valid yet.
    const release = holdBusy();
    const timer = setTimeout(() => attempt(current, typed, { quietly: true }), TYPING_PAUSE_MILLISECONDS);
    current.stopWaiting?.();
    current.stopWaiting = () => {
      clearTimeout(timer);
      release();
    };
    setDraft({ text: typed });
  }

  function finish({ keep }: { keep: boolean }) {
    const { current } = entry;
    if (!keep) current?.takeBack?.();
    else if (current && draft && !draft.applied) attempt(current, draft.text);
    current?.stopWaiting?.();
    entry.current = undefined;
    setDraft(undefined);
  }

  return (
    <input
      className="field"
      aria-label={label}
      data-entered={isEntered || undefined}
      aria-invalid={draft?.refused}
      autoComplete="off"
      spellCheck={false}
      value={draft?.text ?? text}
      onInput={(event) => onInput(event.currentTarget.value, event.nativeEvent)}
      onFocus={(event) => event.currentTarget.select()}
      onPointerDown={() => setIsEntered(false)}
      onBlur={() => {
        setIsEntered(false);
        finish({ keep: true });
      }}
      onKeyDown={(event) => {
        if (event.key === 'Enter' || event.key === 'Escape') {
          setIsEntered(true);
          finish({ keep: event.key === 'Enter' });
        }
        // An arrow steps from the value that is in effect.
        if (event.key === 'ArrowUp' || event.key === 'ArrowDown') finish({ keep: draft?.applied === true });
        onKeyDown?.(event);
      }}
      {...input}
    />
  );
}
