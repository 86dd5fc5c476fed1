import { expect, test } from 'vitest';
import { addStep, changeGrid, moveStep, removeStep } from '../../src/engine/changes';
import { sampleRecipe } from '../../src/engine/recipe';
import { createStep } from '../../src/engine/steps/step';
import { Series } from '../../src/worker/delta';

function connect() {
  const [sender, receiver] = [new Series(), new Series()];
  return (value) => {
    const delta = structuredClone(sender.write(value));
    const received = receiver.read(delta);
    expect(received).toStrictEqual(value);
    return { received, size: JSON.stringify(delta).length };
  };
}

test('a recipe arrives whole, shares what the original shares, and does not send its strokes again', () => {
  const send = connect();
  const start = sampleRecipe();
  const { id } = start.grids[0];
  const path = Array.from({ length: 1000 }, (_, at) => [at, 0.5, -0.25]);
  const strokes = [1, 2, 3].map((radius) => createStep('edit', { edit: { kind: 'erase', radius, path } }));
  const recipe = changeGrid(start, id, { steps: strokes });
  const { steps } = send(recipe).received.grids[0];

  const renamed = changeGrid(recipe, id, { name: 'other' });
  expect(send(renamed).received.grids[0].steps).toBe(steps);
  const { received, size } = send(moveStep(addStep(renamed, id, createStep('dual')), id, strokes[2].id, 0));
  expect(received.grids[0].steps.map((step) => steps.indexOf(step))).toEqual([2, 0, 1, -1]);
  expect(size).toBeLessThan(1000);
  send(removeStep(recipe, id, strokes[0].id));
  send(sampleRecipe());
});

test('values that look like deltas, or that change their kind, arrive as they are', () => {
  const send = connect();
  const values = [
    'same',
    0,
    { whole: 1 },
    { whole: [0, 'same'] },
    [null, 0],
    [-0, null, {}],
    { a: undefined },
    {},
    null,
  ];
  for (const value of [...values, ...values.toReversed()]) send({ value });
});
