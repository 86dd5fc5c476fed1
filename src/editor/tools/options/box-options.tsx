import { activeSummaryOf, useEditor } from '../../state/store';
import { resizeSelectedBox } from '../selection';
import { useTools } from '../store';
import { CombineOptions } from './combine-options';
import { CornerFields } from './corner-fields';

/** Until a box is drawn, the corners are the grid's, so that one can be typed. */
export function BoxOptions() {
  const grid = useEditor(activeSummaryOf)?.result;
  const box = useTools((state) => state.box) ?? grid?.worldBounds;
  return (
    <>
      <CombineOptions />
      {box && grid && (
        <CornerFields label="Box" box={box} voxelSize={grid.lattice.voxelSize} onChange={resizeSelectedBox} />
      )}
    </>
  );
}
