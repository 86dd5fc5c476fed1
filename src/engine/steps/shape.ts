import { definitionOf, type Step } from './step';

/** Such a step grows or shrinks a grid all over, which a picture can show against the grid without it. */
export function changesShape({ op, enabled }: Step): boolean {
  return enabled && definitionOf(op).group === 'shape';
}
