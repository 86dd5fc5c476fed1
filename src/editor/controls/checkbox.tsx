interface CheckboxProps {
  readonly label: string;
  readonly checked: boolean;
  readonly disabled?: boolean;
  readonly help?: string;
  readonly onChange: (checked: boolean) => void;
}

export function Checkbox({ label, help, onChange, ...input }: CheckboxProps) {
  return (
    <label className="checkbox" title={help}>
      <input type="checkbox" {...input} onChange={(event) => onChange(event.target.checked)} />
      {label}
    </label>
  );
}
