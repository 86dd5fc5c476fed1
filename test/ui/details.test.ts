import { expect, onTestFinished, test, vi } from 'vitest';
import { sampleRecipe } from '../../src/project/recipe';
import { useDetailedGrid } from '../../src/ui/inspector/details';
import { change, endGesture } from '../../src/ui/state/changes';
import { recipeOf, useEditor } from '../../src/ui/state/store';

test("the long tables skip a quick drag's results, but never its first or its last", () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const shown = [];
  useDetailedGrid.subscribe(({ name }) => shown.push(name));
  const result = (name) => useEditor.setState({ summary: { grids: [{ id: recipeOf().grids[0].id, name }] } });

  change(sampleRecipe, 'Drag', 'drag');
  for (const name of ['first', 'skipped', 'paused']) result(name);
  expect(shown).toEqual(['first']);
  vi.advanceTimersByTime(100);
  result('released');
  expect(shown).toEqual(['first', 'paused']);
  endGesture();
  result('typed');
  expect(shown).toEqual(['first', 'paused', 'released', 'typed']);
});
