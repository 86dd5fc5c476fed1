import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';

interface SectionProps {
  readonly title: string;
  /** Shown at the right of the title. */
  readonly actions?: ReactNode;
  readonly children: ReactNode;
}

/** A part of a side panel. A closed one renders nothing. */
export function Section({ title, actions, children }: SectionProps) {
  const [open, setOpen] = useState(true);
  return (
    <div className="section">
      <div className="section-head">
        <h2>
          <Disclosure label={title} open={open} onToggle={setOpen} />
        </h2>
        {actions}
      </div>
      {open && <div className="section-body">{children}</div>}
    </div>
  );
}

export function Disclosure(props: { label: string; open: boolean; onToggle: (open: boolean) => void }) {
  return (
    <button type="button" className="disclosure" aria-expanded={props.open} onClick={() => props.onToggle(!props.open)}>
      <ChevronRight size={12} aria-hidden />
      {props.label}
    </button>
  );
}

/** A caption and its controls, which carry their own accessible names. */
export function Row({ label, help, children }: { label: string; help?: string; children: ReactNode }) {
  return (
    <div className="row" title={help}>
      <span className="label">{label}</span>
      <div className="row-controls">{children}</div>
    </div>
  );
}
