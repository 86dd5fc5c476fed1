import { ChevronDown } from 'lucide-react';

interface SelectProps<Value extends string> {
  readonly label: string;
  readonly value: Value;
  readonly options: readonly { readonly value: Value; readonly label: string; readonly disabled?: boolean }[];
  readonly help?: string;
  readonly onChange: (value: Value) => void;
}

export function Select<Value extends string>({ label, value, options, help, onChange }: SelectProps<Value>) {
  return (
    <span className="select">
      <select
        aria-label={label}
        title={help}
        value={value}
        onChange={(event) => onChange(options[event.target.selectedIndex].value)}
      >
        {options.map(({ label: text, ...option }) => (
          <option key={option.value} {...option}>
            {text}
          </option>
        ))}
      </select>
      <ChevronDown size={13} aria-hidden />
    </span>
  );
}
