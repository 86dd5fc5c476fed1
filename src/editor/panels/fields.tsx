import { changeGrid } from '../../engine/changes';
import type { GridRecipe } from '../../engine/recipe';
import { Checkbox } from '../controls/checkbox';
import { Row } from '../controls/layout';
import { Select } from '../controls/select';
import { changeActiveGrid } from '../state/grid-changes';
import { activeGridOf, activeSummaryOf, useEditor } from '../state/store';

/** For a volume of several quantities: which is drawn, and which the next step or stroke changes. */
export function Fields() {
  const grid = useEditor(activeGridOf);
  const summary = useEditor(activeSummaryOf);
  if (!grid || !summary || summary.fields.length < 2) return null;
  const { fields, field } = summary;
  const chosen = grid.chosenFields ?? fields;
  const set = (parts: Partial<GridRecipe>, label: string) =>
    changeActiveGrid((recipe) => changeGrid(recipe, grid.id, parts), label);
  function choose(name: string, isChosen: boolean): void {
    const next = fields.filter((each) => (each === name ? isChosen : chosen.includes(each)));
    set({ chosenFields: next.length === fields.length ? undefined : next }, 'Choose fields');
  }
  return (
    <>
      <Row label="Field" help="The one that is drawn and inspected. All of them are downloaded">
        <Select
          label="Shown field"
          value={field}
          options={fields.map((value) => ({ value, label: value || 'Unnamed' }))}
          onChange={(shownField) => set({ shownField }, 'Show field')}
        />
      </Row>
      <div role="group" aria-label="New steps and strokes change" className="stack">
        <span className="label">New steps and strokes change</span>
        {fields.map((name) => (
          <Checkbox
            key={name}
            label={name || 'Unnamed'}
            checked={chosen.includes(name)}
            disabled={chosen.length === 1 && chosen.includes(name)}
            onChange={(isChosen) => choose(name, isChosen)}
          />
        ))}
      </div>
    </>
  );
}
