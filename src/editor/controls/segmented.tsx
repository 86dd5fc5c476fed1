import type { LucideIcon } from 'lucide-react';

interface SegmentedProps<Value> {
  readonly label: string;
  readonly value: Value;
  readonly options: readonly { readonly value: Value; readonly label: string; readonly icon?: LucideIcon }[];
  readonly onChange: (value: Value) => void;
}

export function Segmented<Value>({ label, value, options, onChange }: SegmentedProps<Value>) {
  return (
    <div className="segmented" role="group" aria-label={label}>
      {options.map(({ icon: Icon, ...option }) => (
        <button
          key={option.label}
          type="button"
          aria-pressed={option.value === value}
          aria-label={Icon && option.label}
          title={Icon && option.label}
          onClick={() => onChange(option.value)}
        >
          {Icon ? <Icon size={14} aria-hidden /> : option.label}
        </button>
      ))}
    </div>
  );
}
