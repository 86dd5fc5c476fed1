import { setOnActiveGrid } from '../../state/grid-changes';
import { activeGridOf, type EditorState, useEditor } from '../../state/store';

function isMeshShell(state: EditorState): boolean {
  const grid = activeGridOf(state);
  const hasFaces = (source: string) => state.summary?.sources.find(({ id }) => id === source)?.hasFaces;
  return (grid?.mode === 'auto' || grid?.mode === 'surface') && grid.inputs.every(({ source }) => hasFaces(source));
}

/** Carving a mesh's surface only makes holes in it. */
export function MakeSolid() {
  if (!useEditor(isMeshShell)) return null;
  return (
    <button
      type="button"
      className="button"
      title="The mesh is a hollow shell. Fill it, to carve into it"
      onClick={() => setOnActiveGrid({ mode: 'solid' }, 'Make solid')}
    >
      Make solid
    </button>
  );
}
