import { onTestFinished, vi } from 'vitest';
import { addStep } from '../../src/engine/changes';
import { Evaluator } from '../../src/engine/evaluate/evaluator';
import { prepareExport } from '../../src/engine/export/export';
import { parseStep } from '../../src/engine/steps/text';
import { useEngine } from '../engine/support';
import { collect } from '../nvdb/support';

export function withSteps({ recipe, files }, steps) {
  const add = (changed, step) =>
    addStep(changed, recipe.grids[0].id, typeof step === 'string' ? parseStep(step) : step);
  return { files, recipe: steps.reduce(add, recipe) };
}

export function useExports() {
  const engine = useEngine();

  async function exported({ recipe, files }, settings) {
    await using evaluator = new Evaluator(engine, { cacheBytes: 0 });
    using file = await prepareExport(evaluator, { ...recipe, export: { ...recipe.export, ...settings } }, files);
    const { size, originShift, notices, losses, quantisationError } = file;
    const estimatedSize = await file.estimateSize?.();
    return {
      size,
      estimatedSize,
      originShift,
      notices,
      losses,
      quantisationError,
      bytes: await collect(file.stream()),
    };
  }

  /** Every build and every count reads its result back. */
  function spyOnReads() {
    const reads = vi.spyOn(engine.gpu, 'read');
    onTestFinished(() => reads.mockRestore());
    return reads;
  }

  return { engine, exported, spyOnReads };
}
