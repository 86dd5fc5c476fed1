import { describeClass } from '../../viewer/palette';
import { Checkbox } from '../controls/checkbox';
import { Row } from '../controls/layout';
import { type NumberRules, parseIntegers } from '../controls/parse-number';
import { ParsedField } from '../controls/parsed-field';
import { formatCompact } from '../format';
import { type Query, useQuery } from '../inspector/use-query';
import { activeGridOf } from '../state/store';

interface ClassFieldProps extends NumberRules {
  readonly label: string;
  readonly value: readonly number[];
  readonly onChange: (classes: number[]) => void;
}

const CLASSES: Query<(readonly [id: number, points: number])[]> = {
  name: 'classes',
  key: (state) => activeGridOf(state)?.id,
  run: (session, state) => session.classes(activeGridOf(state)?.id ?? ''),
};

export function ClassField({ label, value, onChange, ...rules }: ClassFieldProps) {
  // A source without classes has its error from the build.
  const { value: present = [] } = useQuery(CLASSES);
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
