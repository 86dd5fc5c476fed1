import { type ComponentProps, useEffect, useRef, useState } from 'react';
import { holdBusy } from '../state/busy';
import { dismiss, reportError } from '../state/messages';

const TYPING_PAUSE_MILLISECONDS = 350;

interface ParsedFieldProps extends Omit<ComponentProps<'input'>, 'value'> {
  readonly label: string;
  readonly text: string;
  /** Throws an `InputError` to refuse the text. */
  readonly apply: (text: string) => void;
}

/** A field that takes effect as it is typed in, and shows its real value again when it is left. */
export function ParsedField({ label, text, apply, onKeyDown, ...input }: ParsedFieldProps) {
  const [draft, setDraft] = useState<{ text: string; applied?: boolean; refused?: boolean }>();
  const stopWaiting = useRef<() => void>(undefined);
  useEffect(() => () => stopWaiting.current?.(), []);

  function attempt(typed: string, { quietly = false } = {}) {
    try {
      apply(typed);
      dismiss('field');
      setDraft({ text: typed, applied: true });
    } catch (error) {
      if (!quietly) reportError(error, 'field');
      setDraft({ text: typed, refused: !quietly });
    }
    stopWaiting.current?.();
  }

  function onInput(typed: string, event: Event) {
    const isKeystroke = event instanceof InputEvent && (event.data?.length ?? 0) <= 1;
    if (!isKeystroke) return attempt(typed);
    // The keys of 0.05 pass through values that nobody wants built, and some that are not valid yet.
    const release = holdBusy();
    const timer = setTimeout(() => attempt(typed, { quietly: true }), TYPING_PAUSE_MILLISECONDS);
    stopWaiting.current?.();
    stopWaiting.current = () => {
      clearTimeout(timer);
      release();
    };
    setDraft({ text: typed });
  }

  function finish({ discard = false } = {}) {
    if (draft && !draft.applied && !discard) attempt(draft.text);
    stopWaiting.current?.();
    setDraft(undefined);
  }

  return (
    <input
      className="field"
      aria-label={label}
      data-typing={draft && true}
      aria-invalid={draft?.refused}
      autoComplete="off"
      spellCheck={false}
      value={draft?.text ?? text}
      onInput={(event) => onInput(event.currentTarget.value, event.nativeEvent)}
      onFocus={(event) => event.currentTarget.select()}
      onBlur={() => finish()}
      onKeyDown={(event) => {
        if (['Enter', 'Escape', 'ArrowUp', 'ArrowDown'].includes(event.key)) finish({ discard: event.key !== 'Enter' });
        onKeyDown?.(event);
      }}
      {...input}
    />
  );
}
