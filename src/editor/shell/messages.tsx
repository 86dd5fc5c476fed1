import { CircleAlert, Info, TriangleAlert, X } from 'lucide-react';
import { IconButton } from '../controls/icon-button';
import { dismiss, useMessages } from '../state/messages';

const ICONS = { error: CircleAlert, warning: TriangleAlert, note: Info };

export function Messages() {
  return useMessages().map(({ topic, kind, text, actions }) => {
    const Icon = ICONS[kind];
    return (
      <div key={topic} className={`toast ${kind}`} role={kind === 'note' ? 'status' : 'alert'}>
        <Icon size={15} aria-hidden />
        <p>{text}</p>
        {actions?.map(({ label, run }) => (
          <button
            key={label}
            type="button"
            className="button"
            onClick={() => {
              if (kind === 'note') dismiss(topic);
              run();
            }}
          >
            {label}
          </button>
        ))}
        <IconButton icon={X} label="Dismiss" onClick={() => dismiss(topic)} />
      </div>
    );
  });
}
