import { SelectionActions } from './options/selection-actions';
import { useTools } from './store';
import { TOOLS } from './table';

export function ToolOptions() {
  const { Options, label, help } = TOOLS[useTools(({ tool }) => tool)];
  const hasSelection = useTools(({ selection }) => selection.length > 0);
  return (
    <div className="tool-bars">
      {Options && (
        <div className="floating tool-bar" role="group" aria-label={`${label} options`}>
          <Options />
        </div>
      )}
      {hasSelection && <SelectionActions />}
      {help && <p className="tool-help">{help}. Right-drag orbits.</p>}
    </div>
  );
}
