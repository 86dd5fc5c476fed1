import { addStep } from '../../../engine/changes';
import { createStep } from '../../../engine/steps/step';
import { changeActiveGrid } from '../../state/grid-changes';
import { useEditor } from '../../state/store';
import { editsLevelSet } from './blend-option';

/** Only a level set can be smoothed. */
export function MakeLevelSet() {
  if (useEditor(editsLevelSet)) return null;
  return (
    <button
      type="button"
      className="button"
      title="Voxels cannot be smoothed. Put a closed surface around them first"
      onClick={() => changeActiveGrid((recipe, { id }) => addStep(recipe, id, createStep('levelSet')), 'Level set')}
    >
      Make a level set
    </button>
  );
}
