import { formatNumber } from '../format';
import { type NumberRules, parseNumber } from './parse-number';
import { ParsedField } from './parsed-field';

interface NumberFieldProps extends NumberRules {
  readonly label: string;
  readonly value: number | undefined;
  /** The value was chosen for the user, so it is shown rounded, and typing the very same is a change. */
  readonly isAutomatic?: boolean;
  /** Shown while there is no value. */
  readonly placeholder?: string;
  readonly disabled?: boolean;
  readonly onChange: (value: number) => void;
  /** Follows each `onChange`, so that a field and a slider can share their handlers. */
  readonly onDone?: () => void;
}

const DIRECTIONS: Partial<Record<string, number>> = { ArrowUp: 1, ArrowDown: -1 };

/** Of type text, because a browser's own number field reads a typed 0,05 as 5. */
export function NumberField({
  label,
  value,
  isAutomatic,
  placeholder,
  disabled,
  onChange,
  onDone,
  ...rules
}: NumberFieldProps) {
  function set(next: number) {
    if (next === value && !isAutomatic) return;
    onChange(next);
    onDone?.();
  }

  function step(from: number, direction: number) {
    const size = rules.positive && !rules.integer ? 10 ** Math.floor(Math.log10(from) - 1) : 1;
    const next = Number(formatNumber(from + direction * size, 12));
    if (next > 0 || !rules.positive) set(Math.min(Math.max(next, rules.min ?? -Infinity), rules.max ?? Infinity));
  }

  return (
    <ParsedField
      role="spinbutton"
      aria-valuenow={value}
      aria-valuemin={rules.min}
      aria-valuemax={rules.max}
      label={label}
      disabled={disabled}
      placeholder={placeholder}
      text={value === undefined ? '' : formatNumber(value, isAutomatic ? 6 : 15)}
      apply={(text) => set(parseNumber(label, text, rules))}
      onKeyDown={(event) => {
        const direction = DIRECTIONS[event.key];
        if (!direction || value === undefined) return;
        event.preventDefault();
        step(value, direction);
      }}
    />
  );
}
