import { SelectionActions } from './options/selection-actions';
import { useTools } from './store';
import { TOOLS } from './table';

export function ToolOptions() {
  const { Options, label, help } = TOOLS[useTools(({ tool }) => tool)];
  const hasSelection = useTools(({ selection }) => selection.length > 0);
  if (!help && !hasSelection) return null;
  return (
    <div className="tool-bars">
      {help && (
        <div className="floating tool-bar" role="group" aria-label={`${label} options`}>
          {Options && <Options />}
          <p className="tool-help">{help}</p>
        </div>
      )}
      {hasSelection && <SelectionActions />}
    </div>
  );
}
