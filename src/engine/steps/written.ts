import { checkEdit } from '../../ops/edit/check';
import { checkStep, type Step } from './step';

/**
 * For a step from a file or a command line. An edit is otherwise checked only when it is applied, which keeps the
 * schema library out of the page's first download.
 */
export function checkWrittenStep(step: Pick<Step, 'op' | 'params'>): void {
  checkStep(step);
  if (step.op === 'edit') checkEdit(step.params.edit);
}
