import { type CSSProperties, useEffect, useRef, useState } from 'react';

interface SliderProps {
  readonly label: string;
  readonly value: number;
  readonly min: number;
  readonly max: number;
  readonly step: number;
  /** What to read out in place of `value`. */
  readonly valueText?: string;
  /** Fills the track from its right end. */
  readonly reversed?: boolean;
  readonly disabled?: boolean;
  readonly onChange: (value: number) => void;
  readonly onDone?: () => void;
}

export function Slider({ label, value, step, valueText, reversed, disabled, onChange, onDone, ...range }: SliderProps) {
  // A range that follows the value must not move under the pointer.
  const [heldRange, setHeldRange] = useState<typeof range>();
  const { min, max } = heldRange ?? range;
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    // React's onChange fires all through a drag, and the DOM's only at its end.
    const element = input.current;
    const done = () => onDone?.();
    element?.addEventListener('change', done);
    return () => element?.removeEventListener('change', done);
  }, [onDone]);

  function release() {
    setHeldRange(undefined);
    onDone?.();
  }

  const share = `${(100 * (value - min)) / (max - min || 1)}%`;
  return (
    <input
      ref={input}
      type="range"
      className="slider"
      style={{ [reversed ? '--from' : '--to']: share } as CSSProperties}
      aria-label={label}
      aria-valuetext={valueText}
      {...{ min, max, step, value, disabled }}
      onInput={(event) => onChange(event.currentTarget.valueAsNumber)}
      onPointerDown={() => setHeldRange(range)}
      onPointerUp={release}
      onPointerCancel={release}
    />
  );
}
