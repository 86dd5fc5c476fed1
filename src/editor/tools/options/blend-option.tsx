import { create } from 'zustand';
import { MAX_BLEND } from '../../../model/band';
import { isLevelSet } from '../../../model/channel';
import { NumberField } from '../../controls/number-field';
import { Slider } from '../../controls/slider';
import { activeSummaryOf, type EditorState, useEditor } from '../../state/store';

/** How many voxels wide the fillet is that Add and Erase leave on a level set. */
export const useBlend = create<number>(() => 0);

export function editsLevelSet(state: EditorState): boolean {
  return activeSummaryOf(state)?.result.schemas.some((schema) => schema.isOwn && isLevelSet(schema)) ?? false;
}

export function BlendOption() {
  const shared = { label: 'Blend', value: useBlend(), min: 0, max: MAX_BLEND };
  const onChange = (voxels: number) => useBlend.setState(voxels, true);
  if (!useEditor(editsLevelSet)) return null;
  return (
    <span className="tool-field" title="Rounds the crease between the brush and the surface, over this many voxels">
      <span className="label">Blend</span>
      <Slider {...shared} step={1} valueText={`${shared.value} voxels`} onChange={onChange} />
      <NumberField {...shared} onChange={onChange} />
    </span>
  );
}
