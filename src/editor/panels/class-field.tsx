import { useEffect, useState } from 'react';
import { countClasses } from '../../ops/classes/filter';
import { describeClass } from '../../viewer/palette';
import { Checkbox } from '../controls/checkbox';
import { Row } from '../controls/layout';
import { type NumberRules, parseIntegers } from '../controls/parse-number';
import { ParsedField } from '../controls/parsed-field';
import { formatCompact } from '../format';
import { busyDuring } from '../state/busy';
import { activeResult, runtime } from '../state/runtime';
import { activeSummaryOf, useEditor } from '../state/store';

interface ClassFieldProps extends NumberRules {
  readonly label: string;
  readonly value: readonly number[];
  readonly onChange: (classes: number[]) => void;
}

/** How many points each class has before any filter. */
async function classesOfActiveGrid(): Promise<(readonly [number, number])[]> {
  const [gpu, overview] = [runtime.device?.gpu, await activeResult()?.points?.overview()];
  using cloud = overview?.cloud;
  if (!gpu || !overview || !cloud) return [];
  return [...(await countClasses(gpu, cloud))].map(([id, points]) => [id, points * overview.stride] as const);
}

export function ClassField({ label, value, onChange, ...rules }: ClassFieldProps) {
  const [present, setPresent] = useState<readonly (readonly [number, number])[]>([]);
  const gridId = useEditor((state) => activeSummaryOf(state)?.id);
  // A source without classes has its error from the build.
  useEffect(() => void busyDuring(classesOfActiveGrid()).then(setPresent, () => setPresent([])), [gridId]);
  return (
    <>
      <Row label="Classes">
        <ParsedField
          label={label}
          text={value.join(', ')}
          apply={(text) => onChange(parseIntegers(label, text, rules))}
        />
      </Row>
      {present.map(([id, points]) => (
        <div key={id} className="row spread">
          <Checkbox
            label={describeClass(id).label}
            checked={value.includes(id)}
            onChange={(on) => onChange(on ? [...value, id].sort((a, b) => a - b) : value.filter((each) => each !== id))}
          />
          <small>{formatCompact(points)}</small>
        </div>
      ))}
    </>
  );
}
